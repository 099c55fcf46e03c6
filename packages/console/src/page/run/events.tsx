import type { VNode } from "preact";
import type { EventsView, EventView } from "../../views/events.ts";
import { duration, whole } from "../format.ts";
import { When } from "../parts/facts.tsx";
import { Card, Choice, Pager, Text } from "../parts/layout.tsx";
import { Pending } from "../parts/states.tsx";
import { agentLink, eventLink } from "../route.ts";
import { FileLinks, Notes } from "./notes.tsx";
import { type RunProps, useRunView } from "./reading.ts";

export function Events({ run, query }: RunProps): VNode {
  const { view, problem } = useRunView<EventsView>(run, "/events", query);
  if (!view) return <Pending problem={problem} />;
  return (
    <>
      <div class="controls">
        <Choice
          label="Show"
          name="show"
          value={query.show}
          any="Every event"
          options={[["notable", "Briefs, reports and verdicts"]]}
        />
        <Choice label="Agent" name="agent" value={query.agent} any="Every agent" options={view.agents} />
      </div>
      <Card title="The journal" aside={<span class="hint">{whole(view.notes.total)} in all</span>}>
        <Notes run={run.id} notes={view.notes.items} />
      </Card>
      <Pager {...view.notes} />
    </>
  );
}

export function EventPage({ run, number: asked }: RunProps & { number: string }): VNode {
  const { view, problem } = useRunView<EventView>(run, `/events/${asked}`);
  if (!view) return <Pending problem={problem} />;
  const { number, type, at, ms, agent, step, text, tone, files } = view.note;
  const neighbours = (
    <nav class="pager" aria-label="Events">
      {number > 1 && <a href={eventLink(run.id, number - 1)}>Previous</a>}
      {number < view.total && <a href={eventLink(run.id, number + 1)}>Next</a>}
    </nav>
  );
  return (
    <>
      <Card title={`Event ${number}: ${type}`} aside={neighbours}>
        <p class="meta">
          <When time={at} />
          <span class="hint">{duration(ms)} into the run</span>
          {agent && (
            <a href={agentLink(run.id, agent, step)}>
              {agent}, step {step}
            </a>
          )}
        </p>
        <div class={`said ${tone ?? ""}`}>
          <Text text={text} />
          <FileLinks run={run.id} files={files} />
        </div>
      </Card>
      <Card title="As it is in the journal">
        <pre class="text">{view.json}</pre>
      </Card>
    </>
  );
}
