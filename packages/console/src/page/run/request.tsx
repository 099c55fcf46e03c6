import type { VNode } from "preact";
import type { RequestView } from "../../views/request.ts";
import { bytes } from "../format.ts";
import { Card, Diff, Scrolling, Text } from "../parts/layout.tsx";
import { Step } from "../parts/pager.tsx";
import { Pending } from "../parts/states.tsx";
import { agentLink, requestLink } from "../route.ts";
import { CallFigures } from "./call.tsx";
import { ShownImages } from "./pictures.tsx";
import { type RunProps, useRunView } from "./reading.ts";

export function RequestPage({ run, query, agent, step: asked }: RunProps & { agent: string; step: string }): VNode {
  const { view, problem } = useRunView<RequestView>(run, `/agents/${agent}/steps/${asked}`, query);
  if (!view) return <Pending problem={problem} />;
  const { call, lastStep, changes, readable, body, size, isExact, images } = view;
  const { step } = call;
  return (
    <>
      <div class="heading">
        <a href={agentLink(run.id, agent, step)}>Back to the transcript</a>
        <nav class="pager" aria-label="Steps">
          <Step name="Previous step" href={requestLink(run.id, agent, Math.max(1, step - 1))} isOff={step === 1} />
          <Step
            name="Next step"
            href={requestLink(run.id, agent, Math.min(lastStep, step + 1))}
            isOff={step >= lastStep}
          />
        </nav>
      </div>
      <div class="divide">
        <h2>
          The request of {agent}, {call.ofSummary ? "for a summary before" : "at"} step {step}
        </h2>
        <CallFigures call={call} replayed={run.replayed} />
      </div>
      {!isExact && (
        <p class="notice warn">
          This is not byte for byte what was sent: another version of errand laid that request out.
        </p>
      )}
      {step > 1 && !call.ofSummary && (
        <Card title={`What changed since step ${step - 1}`}>
          {changes ? <Diff lines={changes} /> : <p class="hint">Too much to show line by line.</p>}
        </Card>
      )}
      {images.length > 0 && (
        <Card title="Images in this request">
          <ShownImages run={run.id} images={images} />
          <p class="hint">
            Their base64 is left out below. <code>errand log --request</code> prints it too.
          </p>
        </Card>
      )}
      <Card title="The whole request" aside={<span class="hint">As YAML, for reading</span>}>
        <Text name="request" text={readable} isCode />
      </Card>
      <Card
        title="As it was sent"
        aside={
          <span class="hint">
            {bytes(size)}
            {isExact && ", matching the hash in the journal"}
          </span>
        }
      >
        <Scrolling label="The request's body">
          <pre class="text bytes">{body}</pre>
        </Scrolling>
      </Card>
    </>
  );
}
