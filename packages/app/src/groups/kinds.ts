import type { Batch } from "@errand/protocol";
import type { App } from "../app.ts";
import { BatchKind } from "./batch.ts";
import { ComparisonKind } from "./comparison.ts";
import type { GroupKind } from "./kind.ts";
import { PipelineKind } from "./pipeline.ts";

export function kindOf(app: App, work: Batch["work"]): GroupKind {
  switch (work.kind) {
    case "each":
      return new BatchKind(app, work);
    case "compare":
      return new ComparisonKind(app, work);
    case "pipeline":
      return new PipelineKind(app, work);
  }
}
