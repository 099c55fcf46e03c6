import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Passage, Step, TranscriptView } from "../../views/transcript.ts";
import { ContextChart, ContextLegend } from "../charts/context.tsx";
import { count } from "../format.ts";
import { Cost, Status } from "../parts/facts.tsx";
import { Card, Pager, Text } from "../parts/layout.tsx";
import { Empty, Pending } from "../parts/states.tsx";
import { agentLink, requestLink } from "../route.ts";
import { Branch } from "./branch.tsx";
import { CallFigures } from "./call.tsx";
import { EventLink, FileLinks } from "./notes.tsx";
import { ShownImages } from "./pictures.tsx";
import { type RunProps, useRunView } from "./reading.ts";

export function Transcript({ run, query, agent }: RunProps & { agent: string }): VNode {
  const { view, problem } = useRunView<TranscriptView>(run, `/agents/${agent}`, query);
  if (!view) return <Pending problem={problem} />;
  const { agent: figures, parent, workers, tools, calls, steps } = view;
  const relatives = (name: string, ids: string[]): VNode | false =>
    ids.length > 0 && (
      <p class="meta">
        <span class="hint">{name}</span>
        {ids.map((id) => (
          <a key={id} href={agentLink(run.id, id)}>
            {id}
          </a>
        ))}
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
      {steps.items.map((step) => (
        <StepCard key={step.step} run={run} agent={agent} step={step} isChosen={query.step === `${step.step}`} />
      ))}
      <Pager {...steps} />
    </>
  );
}

interface StepProps extends Pick<RunProps, "run"> {
  agent: string;
  step: Step;
  isChosen: boolean;
}

function StepCard({ run, agent, step: { step, calls, passages }, isChosen }: StepProps): VNode | null {
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isChosen) return;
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
        <PassageRow key={index} run={run.id} passage={passage} />
      ))}
    </section>
  );
}

function PassageRow({ run, passage }: { run: string; passage: Passage }): VNode {
  const { number, type, heading = "Event", call, text, tone, files, images } = passage;
  return (
    <div class="passage">
      <h4>{heading}</h4>
      <div class={`said ${tone ?? ""}`}>
        {call ? <Call {...call} /> : <Text text={text || "(nothing)"} isCode={type === "tool.answered"} />}
        <ShownImages run={run} images={images} />
        <FileLinks run={run} files={files} />
      </div>
      <EventLink run={run} number={number} />
    </div>
  );
}

function Call({ name, arguments: given }: NonNullable<Passage["call"]>): VNode {
  return (
    <>
      <strong class="path">{name}</strong>
      {given.length > 0 && (
        <dl class="arguments">
          {given.map(([key, value]) => (
            <div key={key}>
              <dt>{key}</dt>
              <dd>
                <Text text={value} isCode />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </>
  );
}
