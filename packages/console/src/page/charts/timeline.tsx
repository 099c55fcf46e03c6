import type { Activity, Span } from "@errand/app/watch/timeline";
import type { VNode } from "preact";
import type { OverviewView } from "../../views/overview.ts";
import { duration, whole } from "../format.ts";
import { Cost, Status } from "../parts/facts.tsx";
import { agentLink } from "../route.ts";
import { colour, Legend } from "./chart.tsx";

/** In the order in which they are painted. */
const ACTIVITIES: Record<Activity, string> = {
  waiting: "Waiting",
  model: "Model call",
  validator: "Validator",
  tool: "Tool",
  person: "Person",
};

/** A timeline's own units, whatever its size on the screen. */
const [WIDTH, HEIGHT] = [1000, 16];
const SPAN_WIDTH_MIN = 2;

export const TimelineLegend = (): VNode => <Legend kinds={ACTIVITIES} />;

export function Timeline({ run, view, replayed }: { run: string; view: OverviewView; replayed: boolean }): VNode {
  const { timelines, pauses } = view;
  const ms = Math.max(view.ms, 1);
  return (
    <table class="timeline" aria-label="Agents and their time">
      <thead>
        <tr>
          <th scope="col">Agent</th>
          <th scope="col">Status</th>
          <th scope="col" class="spans">
            <span class="axis">
              {[0, 0.25, 0.5, 0.75, 1].map((share) => (
                <span key={share}>{share === 0 ? "Start" : duration(share * ms)}</span>
              ))}
            </span>
          </th>
          <th scope="col" class="number">
            Steps
          </th>
          <th scope="col" class="number">
            Cost
          </th>
        </tr>
      </thead>
      <tbody>
        {timelines.map(({ id, model, status, steps, spans, ...cost }) => (
          <tr key={id}>
            <th scope="row">
              <a href={agentLink(run, id)}>{id}</a>{" "}
              <span class="hint" title={model}>
                {model.slice(model.indexOf("/") + 1)}
              </span>
            </th>
            <td>
              <Status status={status} />
            </td>
            <td class="spans">
              <AgentTimeline spans={spans} pauses={pauses} ms={ms} linkTo={(step) => agentLink(run, id, step)} />
            </td>
            <td class="number">{whole(steps)}</td>
            <td class="number">
              <Cost {...cost} replayed={replayed} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface AgentTimelineProps {
  spans: Span[];
  pauses: number[];
  ms: number;
  linkTo(step: number | undefined): string;
}

/** One path for each activity and not a shape for each span, of which a run can have tens of thousands. */
function AgentTimeline({ spans, pauses, ms, linkTo }: AgentTimelineProps): VNode {
  const x = (time: number): number => Math.round((10 * (WIDTH - SPAN_WIDTH_MIN) * time) / ms) / 10;
  const box = ([activity, from, to]: Span): string => {
    const [width, height] = [Math.max(SPAN_WIDTH_MIN, x(to - from)), activity === "waiting" ? 4 : HEIGHT];
    return `M${x(from)} ${(HEIGHT - height) / 2}h${width}v${height}h${-width}z`;
  };
  const byActivity = Object.groupBy(spans, ([activity]) => activity);
  const busy = spans.filter(([activity]) => activity !== "waiting");

  function point({ currentTarget: timeline, clientX }: PointerEvent & { currentTarget: HTMLAnchorElement }): void {
    const { left, width } = timeline.getBoundingClientRect();
    const time = (ms * (clientX - left)) / width;
    const span = busy.findLast(([, from]) => from <= time) ?? busy[0];
    timeline.href = linkTo(span?.[3]);
    timeline.title = span
      ? `Step ${span[3]}: ${ACTIVITIES[span[0]].toLowerCase()}, ${duration(span[2] - span[1])}`
      : "";
  }

  return (
    <a href={linkTo(undefined)} tabIndex={-1} onPointerMove={point} onPointerDown={point}>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none" role="img" aria-label={inWords(byActivity)}>
        {Object.keys(ACTIVITIES).map((activity) => {
          const its = byActivity[activity as Activity];
          return its && <path key={activity} class={activity} fill={colour(activity)} d={its.map(box).join("")} />;
        })}
        {pauses.length > 0 && <path class="pause" d={pauses.map((time) => `M${x(time)} -8v${2 * HEIGHT}`).join("")} />}
      </svg>
    </a>
  );
}

function inWords({ waiting = [], ...busy }: Partial<Record<Activity, Span[]>>): string {
  const total = (spans: Span[]): number => spans.reduce((sum, [, from, to]) => sum + to - from, 0);
  const idle = Math.max(0, total(waiting) - total(Object.values(busy).flat()));
  const parts = Object.entries(busy).map(
    ([activity, spans]) => `${ACTIVITIES[activity as Activity]} ${duration(total(spans))}`,
  );
  return [...parts, `Waiting ${duration(idle)}`].join(", ");
}
