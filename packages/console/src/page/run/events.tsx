import type { VNode } from "preact";
import type { EventsView, EventView } from "../../views/events.ts";
import { count, duration } from "../format.ts";
import { When } from "../parts/facts.tsx";
import { Choice, Search } from "../parts/fields.tsx";
import { Card, Text } from "../parts/layout.tsx";
import { Paged, Step } from "../parts/pager.tsx";
import { Pending } from "../parts/states.tsx";
import { agentLink, eventLink } from "../route.ts";
import { FileLinks, Notes } from "./notes.tsx";
import { type RunProps, useRunView } from "./reading.ts";

export function Events({ run, query }: RunProps): VNode {
  const { view, problem } = useRunView<EventsView>(run, "/events", query);
  if (!view) return <Pending problem={problem} />;
  return (
    <>
      <search class="filters">
        <Search value={query.search} placeholder="Words in any event" />
        <Choice
          label="Show"
          name="show"
          value={query.show}
          any="Every event"
          options={[["notable", "Briefs, reports and verdicts"]]}
        />
        <Choice label="Agent" name="agent" value={query.agent} any="Every agent" options={view.agents} />
      </search>
      <Paged {...view.notes}>
        <Card title="The journal" aside={<span class="hint">{count(view.notes.total, "event")}</span>}>
          <Notes run={run.id} notes={view.notes.items} />
        </Card>
      </Paged>
    </>
  );
}

export function EventPage({ run, number: asked }: RunProps & { number: string }): VNode {
  const { view, problem } = useRunView<EventView>(run, `/events/${asked}`);
  if (!view) return <Pending problem={problem} />;
  const { number, type, at, ms, agent, step, text, tone, files } = view.note;
  const neighbours = (
    <nav class="pager" aria-label="Events">
      <Step name="Previous" href={eventLink(run.id, Math.max(1, number - 1))} isOff={number === 1} />
      <Step name="Next" href={eventLink(run.id, Math.min(view.total, number + 1))} isOff={number === view.total} />
    </nav>
  );
  return (
    <>
      {neighbours}
      <Card title={`Event ${number}: ${type}`}>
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
          <Text name={`${number}`} key={number} text={text} />
          <FileLinks run={run.id} files={files} />
        </div>
      </Card>
      <Card title="As it is in the journal">
        <pre class="text">{view.json}</pre>
      </Card>
    </>
  );
}
