import type { GroupOverview } from "@errand/app/watch/group-index";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Action, needsWords, useAction } from "../api.ts";
import { count, dollars, sentence, whole } from "../format.ts";
import { Cancel } from "../parts/cancel.tsx";
import { Status } from "../parts/facts.tsx";
import { Setback, Words } from "../parts/states.tsx";

const REASONS: Record<string, string> = {
  budget: "the budget ran out",
  provider: "the model's provider failed",
  validator: "a check or the store is broken",
  interrupted: "it was interrupted",
};

export const whyStopped = (reason: string | null): string => `Stopped: ${REASONS[reason ?? ""] ?? reason}`;

export function WithoutRun({ overview }: { overview: GroupOverview }): VNode {
  return (
    <>
      {overview.withoutRun.map(([word, items]) => (
        <Status key={word} status={word} count={whole(items)} />
      ))}
    </>
  );
}

const NOUNS: Record<GroupOverview["kind"], string> = { each: "batch", compare: "comparison", pipeline: "pipeline" };

/** What stands above the runs of a batch, a comparison or a pipeline. */
export function BatchHead({ id, overview }: { id: string; overview: GroupOverview | undefined }): VNode {
  const resume = useAction(`/batches/${id}/resume`);
  const cancel = useAction(`/batches/${id}/cancel`);
  const { kind = "each", stop, canResume = false, canCancel = false } = overview ?? {};
  const noun = kind === "pipeline" ? "stage" : "item";
  const form = canResume && <Resume key={stop?.suggestedBudget} action={resume} suggested={stop?.suggestedBudget} />;
  return (
    <>
      <div class="heading">
        <div>
          <h1>
            {sentence(NOUNS[kind])} <span class="id">{id}</span>
          </h1>
          {overview && (
            <p class="meta">
              <bdi>{overview.task}</bdi>
              <span class="tag">{count(overview.items, noun)}</span>
              {overview.budgetUsd !== undefined && <span class="tag">budget {dollars(overview.budgetUsd)}</span>}
              <WithoutRun overview={overview} />
            </p>
          )}
        </div>
        {canCancel && <Cancel action={cancel} noun={NOUNS[kind]} />}
      </div>
      {stop ? (
        <section class="notice warn">
          <h2>{whyStopped(stop.reason)}</h2>
          <p>
            <Words text={stop.detail} />
          </p>
          {form}
          <p class="hint">
            From a terminal: <code>{stop.command}</code>
          </p>
        </section>
      ) : (
        form && (
          <section class="notice">
            <p>Some {noun}s did not finish, and can be tried again.</p>
            {form}
          </section>
        )
      )}
      {needsWords(resume, canResume) && <Setback action={resume} />}
      {needsWords(cancel, canCancel) && <Setback action={cancel} />}
    </>
  );
}

/** @param suggested a budget, if the old budget has run out */
function Resume({ action: { send, isBusy }, suggested }: { action: Action<object>; suggested?: number }): VNode {
  const [budget, setBudget] = useState(`${suggested}`);
  return (
    <form
      class="controls"
      onSubmit={(event) => {
        event.preventDefault();
        void send(suggested === undefined ? {} : { budget: Number(budget) });
      }}
    >
      {suggested !== undefined && (
        <label class="field">
          New total budget in USD
          <input
            type="number"
            required
            min={0}
            step="any"
            value={budget}
            onInput={(event) => setBudget(event.currentTarget.value)}
          />
        </label>
      )}
      <button type="submit" class="primary" disabled={isBusy}>
        Resume
      </button>
    </form>
  );
}
