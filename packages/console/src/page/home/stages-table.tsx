import type { StageRow } from "@errand/app/watch/group-index";
import type { VNode } from "preact";
import type { RunsView } from "../../views/runs.ts";
import { duration } from "../format.ts";
import { Cost, Status } from "../parts/facts.tsx";
import { link } from "../route.ts";

/** A pipeline's stages in their order, including those that have not started. */
export function StagesTable({ stages, totals }: { stages: StageRow[]; totals: RunsView["totals"] }): VNode {
  const replayed = totals.replayed.runs > 0;
  return (
    <div class="card flush">
      <table class="runs" aria-label="Stages">
        <thead>
          <tr>
            <th scope="col">Stage</th>
            <th scope="col">Status</th>
            <th scope="col">Reads</th>
            <th scope="col" class="number">
              Time
            </th>
            <th scope="col" class="number">
              Cost
            </th>
          </tr>
        </thead>
        <tbody>
          {stages.map((stage) => (
            <StageLine key={stage.name} stage={stage} />
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row" colSpan={4}>
              All stages
            </th>
            <td class="number">
              <Cost {...(replayed ? totals.replayed : totals.real)} replayed={replayed} />
            </td>
          </tr>
        </tfoot>
      </table>
    </div>
  );
}

function StageLine({ stage: { name, status, reason, detail, needs, run } }: { stage: StageRow }): VNode {
  return (
    <tr>
      <th scope="row">
        {run ? (
          <a href={link(`/runs/${run.id}`)}>
            <bdi>{name}</bdi> <span class="id">{run.id}</span>
          </a>
        ) : (
          <bdi>{name}</bdi>
        )}
      </th>
      <td>
        <Status status={reason === "blocked" ? reason : status} />
        {detail && <p class="hint why">{detail}</p>}
      </td>
      <td>{needs.join(", ")}</td>
      <td class="number">{run && duration(run.seconds * 1000)}</td>
      <td class="number">{run && <Cost {...run} />}</td>
    </tr>
  );
}
