import type { ComparisonView } from "@errand/app/analyses";
import type { GroupOverview } from "@errand/app/watch/group-index";
import type { VNode } from "preact";
import { SETTLED_MS, useView } from "../api.ts";
import { sentence } from "../format.ts";
import { Card, Grid } from "../parts/layout.tsx";
import { Pending, Words } from "../parts/states.tsx";

/** A comparison's figures and verdict, as `errand show` prints them. They are read again when its tally changes. */
export function Comparison({ id, overview }: { id: string; overview: GroupOverview }): VNode {
  const { view, problem } = useView<ComparisonView>(
    `/batches/${id}/comparison`,
    { tally: overview.tally.join() },
    SETTLED_MS,
  );
  if (!view) return <Pending problem={problem} />;
  const [head = [], ...rows] = view.variants;
  return (
    <Card title="Variants">
      <Grid label="Variants" head={head.map(sentence)} rows={rows} firstNumber={1} />
      <p>
        <strong>{view.verdict}</strong> <Words text={view.notes.join(" ")} />
      </p>
    </Card>
  );
}
