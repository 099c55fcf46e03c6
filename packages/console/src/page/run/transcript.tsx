import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AgentsView, Passage, Step, TranscriptView } from "../../views/transcript.ts";
import { ContextChart, ContextLegend } from "../charts/context.tsx";
import { count, whole } from "../format.ts";
import { Cost, Status } from "../parts/facts.tsx";
import { Search } from "../parts/fields.tsx";
import { Card, Text } from "../parts/layout.tsx";
import { Paged } from "../parts/pager.tsx";
import { Empty, Pending } from "../parts/states.tsx";
import { isReturning } from "../place.ts";
import { agentLink, go, link, requestLink } from "../route.ts";
import { Branch } from "./branch.tsx";
import { CallFigures } from "./call.tsx";
import { Drafts } from "./drafts.tsx";
import { EventLink, FileLinks } from "./notes.tsx";
import { ShownImages } from "./pictures.tsx";
import { type RunProps, useRunView } from "./reading.ts";

const RELATIVES_MAX = 12;

/** With no agent `asked` for, it opens on the agent that worked, and stays there if another starts to. */
export function Transcript({ run, query, asked }: RunProps & { asked: string | undefined }): VNode {
  const lead = useRef<string>(undefined);
  lead.current ??= run.lead;
  const agent = asked ?? lead.current ?? "parent";
  const { view, problem } = useRunView<TranscriptView>(run, `/agents/${agent}`, query);
  return (
    <>
      <search class="filters">
        <Search value={query.search} placeholder="Words in any step" />
        <AgentChoice run={run} query={query} agent={agent} />
      </search>
      {view ? <Steps run={run} query={query} view={view} /> : <Pending problem={problem} />}
      {run.status === "running" && <Drafts run={run.id} />}
    </>
  );
}

function AgentChoice({ run, query: { search }, agent }: RunProps & { agent: string }): VNode {
  const { agents = [], unlisted = 0 } = useRunView<AgentsView>(run, "/agents").view ?? {};
  return (
    <div class="field">
      <label for="agent">Agent</label>
      <select
        id="agent"
        value={agent}
        onChange={({ currentTarget }) => go(link(`/runs/${run.id}/agents/${currentTarget.value}`, { search }))}
      >
        {!agents.some(({ id }) => id === agent) && (
          <option key={agent} value={agent}>
            {agent}
          </option>
        )}
        {agents.map(({ id, steps, status, task }) => (
          <option key={id} value={id}>
            {[id, status, count(steps, "step"), task].filter(Boolean).join(" · ")}
          </option>
        ))}
        {unlisted > 0 && <option disabled>and {count(unlisted, "other")}, which the events lead to</option>}
      </select>
    </div>
  );
}

function Steps({ run, query, view }: RunProps & { view: TranscriptView }): VNode {
  const { agent: figures, parent, workers, tools, calls, steps } = view;
  const { id: agent, tokens } = figures;
  const relatives = (name: string, ids: string[]): VNode | false =>
    ids.length > 0 && (
      <p class="meta">
        <span class="hint">{name}</span>
        {ids.slice(0, RELATIVES_MAX).map((id) => (
          <a key={id} href={agentLink(run.id, id)}>
            {id}
          </a>
        ))}
        {ids.length > RELATIVES_MAX && <span class="hint">and {ids.length - RELATIVES_MAX} more under Agent</span>}
      </p>
    );
  return (
    <>
      <div class="pair">
        <Card title={`Transcript of ${agent}`} aside={<Status status={figures.status} />}>
          <p class="meta">
            <span>{figures.models ? count(figures.models.length, "model") : figures.model}</span>
            <span>{count(figures.steps, "step")}</span>
            <Cost {...figures} replayed={run.replayed} />
          </p>
          {figures.models?.map((part) => (
            <p key={part.model} class="meta hint">
              <span>{part.model}</span>
              <span>{count(part.steps, "step")}</span>
              <Cost {...part} replayed={run.replayed} />
            </p>
          ))}
          <p class="hint">
            Tokens: {whole(tokens.uncachedInput)} input, {whole(tokens.cacheRead)} cache read,{" "}
            {whole(tokens.cacheWrite)} cache write, {whole(tokens.output)} output.
          </p>
          <p class="hint">
            {figures.pool && `Pool: ${figures.pool}. `}Context policy: {figures.context.policy}, with{" "}
            {count(figures.context.cuts, "cut")}. Tools: {tools.join(", ")}.
          </p>
          {relatives("Works for", parent ? [parent] : [])}
          {relatives("Workers", workers)}
        </Card>
        <Card title="Context tokens by step" aside={<ContextLegend />}>
          <ContextChart run={run.id} agent={agent} calls={calls} height={130} />
        </Card>
      </div>
      {calls.length === 0 && !run.from && <Empty title={`${agent} has not called a model`} />}
      {query.search && (
        <p role="status">
          The search finds {count(steps.total, "step")} of {agent}.
        </p>
      )}
      <Paged {...steps}>
        {steps.items.map((step) => (
          <StepCard key={`${agent} ${step.step}`} run={run} query={query} agent={agent} step={step} />
        ))}
      </Paged>
    </>
  );
}

interface StepProps extends RunProps {
  agent: string;
  step: Step;
}

function StepCard({ run, query, agent, step: { step, calls, passages } }: StepProps): VNode | null {
  const isChosen = query.step === `${step}`;
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!isChosen || isReturning()) return;
    card.current?.focus({ preventScroll: true });
    card.current?.scrollIntoView();
  }, [isChosen]);
  if (calls.length + passages.length === 0) return null;
  const wasSent = (ofSummary: boolean): boolean => calls.some((call) => call.ofSummary === ofSummary);
  return (
    <section ref={card} class={`card step ${isChosen ? "chosen" : ""}`} tabIndex={-1}>
      <header>
        <h3>{wasSent(false) ? <a href={requestLink(run.id, agent, step)}>Step {step}</a> : `Step ${step}`}</h3>
        <div class="calls">
          {calls.map((call, index) => (
            <CallFigures key={index} call={call} replayed={run.replayed} />
          ))}
        </div>
        {wasSent(true) && <a href={requestLink(run.id, agent, step, true)}>Summary's request</a>}
        {wasSent(false) && <a href={requestLink(run.id, agent, step)}>Exact request</a>}
        {step <= (run.from?.step ?? 0) && agent === "parent" && <span class="tag">kept</span>}
        {agent === "parent" && passages.some(({ type }) => type === "model.replied") && (
          <Branch run={run} step={step} />
        )}
      </header>
      {passages.map((passage, index) => (
        <PassageRow key={index} run={run.id} passage={passage} name={`${step} ${index}`} search={query.search} />
      ))}
    </section>
  );
}

interface PassageProps {
  run: string;
  passage: Passage;
  name: string;
  search: string | undefined;
}

function PassageRow({ run, passage, name, search = "" }: PassageProps): VNode {
  const { number, type, heading = "Event", call, text, tone, files, images } = passage;
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const show = (part: string, value: string, isCode: boolean): VNode => (
    <Text
      name={`${name} ${part}`}
      text={value}
      isCode={isCode}
      isWhole={words.some((word) => value.toLowerCase().includes(word))}
    />
  );
  return (
    <div class="passage">
      <h4>{heading}</h4>
      <div class={`said ${tone ?? ""}`}>
        {call ? <strong class="path">{call.name}</strong> : show("", text || "(nothing)", type === "tool.answered")}
        {!!call?.arguments.length && (
          <dl class="arguments">
            {call.arguments.map(([key, value]) => (
              <div key={key}>
                <dt>{key}</dt>
                <dd>{show(key, value, true)}</dd>
              </div>
            ))}
          </dl>
        )}
        <ShownImages run={run} images={images} />
        <FileLinks run={run} files={files} />
      </div>
      <EventLink run={run} number={number} />
    </div>
  );
}
