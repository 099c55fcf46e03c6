import { join } from "node:path";
import { messageOf } from "@errand/protocol";
import type { App } from "../app.ts";
import { saveOutput } from "../result.ts";
import type { RunHandle } from "../run.ts";
import { type GroupSpec, outFolderOf } from "./kind.ts";

/** Writes each item's output to a folder of its own. An output that cannot be written does not stop the others. */
export class OutputFolders {
  hasLostAny = false;
  private readonly app: App;

  constructor(app: App) {
    this.app = app;
  }

  /** @returns the output's path, if one was written */
  save(spec: GroupSpec, folder: string, run: RunHandle): Promise<string | undefined> {
    return saveOutput(run, join(outFolderOf(this.app, spec), folder)).catch((error: unknown) => {
      this.hasLostAny = true;
      this.app.warn(messageOf(error));
      return undefined;
    });
  }
}
