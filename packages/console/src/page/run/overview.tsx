import type { VNode } from "preact";
import type { OverviewView } from "../../views/overview.ts";
import type { BranchesView } from "../../views/runs.ts";
import { Budget } from "../charts/budget.tsx";
import { ContextChart, ContextLegend } from "../charts/context.tsx";
import { Timeline, TimelineLegend } from "../charts/timeline.tsx";
import { count, dollars, duration, percent, whole } from "../format.ts";
import { Cost, Status, Tile } from "../parts/facts.tsx";
import { Card, Scrolling, Text } from "../parts/layout.tsx";
import { Pending } from "../parts/states.tsx";
import { link } from "../route.ts";
import { Drafts } from "./drafts.tsx";
import { Notes } from "./notes.tsx";
import { type RunProps, useRunView } from "./reading.ts";
import { Rows } from "./rows.tsx";

export function Overview({ run }: RunProps): VNode {
  const { view, problem } = useRunView<OverviewView>(run, "/overview");
  if (!view) return <Pending problem={problem} />;
  const { id, replayed } = run;
  const { contexts, timelines, notes, notable } = view;
  return (
    <>
      <Figures run={run} view={view} />
      {run.rows && <Rows run={run} rows={run.rows} />}
      {run.status === "running" && !run.rows && <Drafts run={id} />}
      <Card title="Timeline" aside={<TimelineLegend />}>
        <Scrolling label="Timeline">
          <Timeline run={id} view={view} replayed={replayed} />
        </Scrolling>
        {view.agents > timelines.length && (
          <p class="hint">
            These are the first {timelines.length} of {whole(view.agents)} agents. The transcripts tab lists more.
          </p>
        )}
        {view.pauses.length > 0 && <p class="hint">A dashed line marks where the run stood still, as did its clock.</p>}
      </Card>
      <div class="pair">
        <Card
          title={replayed ? "Budget, replayed" : "Budget"}
          aside={<a href={link(`/runs/${id}/whatif`)}>What if: other policies and models</a>}
        >
          <Budget balances={view.balances} ms={view.ms} replayed={replayed} />
        </Card>
        <Card title="Context tokens by step" aside={<ContextLegend />}>
          <div class="multiples">
            {contexts.map(({ agent, calls }) => (
              <div key={agent}>
                <h3>{agent}</h3>
                <ContextChart run={id} agent={agent} calls={calls} height={contexts.length > 2 ? 105 : 230} />
              </div>
            ))}
          </div>
          {contexts.length === 0 && <p class="hint">No model has replied.</p>}
          {contexts.length > 0 && timelines.length > contexts.length && (
            <p class="hint">Each other agent's is above its transcript.</p>
          )}
        </Card>
      </div>
      <Branches run={run} />
      <Card title="Goal">
        <Text name="goal" text={run.goal} />
      </Card>
      <Card
        title="Briefs, reports and verdicts"
        aside={
          notable > notes.length && (
            <a href={link(`/runs/${id}/events`, { show: "notable" })}>
              These are {notes.length} of {whole(notable)}
            </a>
          )
        }
      >
        <Notes run={id} notes={notes} />
      </Card>
    </>
  );
}

function Branches({ run }: Pick<RunProps, "run">): VNode | null {
  const { view = [] } = useRunView<BranchesView>(run, "/branches");
  if (view.length === 0) return null;
  return (
    <Card title="Follow-ups and forks">
      {view.map(({ id, status, from }) => (
        <p key={id} class="meta">
          <a href={link(`/runs/${id}`)}>{id}</a> <span class="hint">from step {from?.step}</span>{" "}
          <Status status={status} />
        </p>
      ))}
    </Card>
  );
}

function Figures({ run, view }: Pick<RunProps, "run"> & { view: OverviewView }): VNode {
  const { cached, fresh, output } = view.tokens;
  const records = run.output?.records;
  const result = typeof records === "number" ? count(records, "record") : run.output ? "accepted" : "an answer";
  const hasResult = run.output !== null || run.status === "unchecked";
  return (
    <dl class="tiles">
      <Tile name="Result" note={[run.output?.file, count(run.repairs, "repair")].filter(Boolean).join(", ")}>
        {hasResult ? <a href={link(`/runs/${run.id}/output`)}>{result}</a> : run.isOver ? "none" : "none yet"}
      </Tile>
      <Tile name="Cost" note={`of at most ${dollars(view.balances.at(-1)?.limit ?? 0)}`}>
        <Cost {...run} />
      </Tile>
      <Tile name="Time" note={`${count(view.agents, "agent")}, ${count(view.steps, "step")}`}>
        {duration(view.ms)}
      </Tile>
      <Tile name="Tokens in" note={`${percent(cached / (cached + fresh || 1))} cached, ${whole(output)} out`}>
        {whole(cached + fresh)}
      </Tile>
    </dl>
  );
}
