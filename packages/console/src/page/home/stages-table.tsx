import type { GroupOverview, StageRow } from "@errand/app/watch/group-index";
import type { VNode } from "preact";
import { duration } from "../format.ts";
import { Cost, Status } from "../parts/facts.tsx";
import { link } from "../route.ts";

/** A pipeline's stages in their order, including those that have not started. */
export function StagesTable({ stages, cost }: { stages: StageRow[]; cost: GroupOverview["cost"] }): VNode {
  return (
    <div class="card flush">
      <table class="runs stages" aria-label="Stages">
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
              <Cost {...cost} />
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
      <td data-title={needs.length > 0 ? "Reads" : undefined}>{needs.join(", ")}</td>
      <td class="number">{run && duration(run.seconds * 1000)}</td>
      <td class="number">{run && <Cost {...run} />}</td>
    </tr>
  );
}
