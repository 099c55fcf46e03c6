import type { BudgetAdvice } from "@errand/app/groups/budget";
import type { GroupOverview } from "@errand/app/watch/group-index";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Action, apiLink, needsWords, useAction } from "../api.ts";
import { count, dollars, sentence, whole } from "../format.ts";
import { Cancel, Remove } from "../parts/confirm.tsx";
import { Cost, Status } from "../parts/facts.tsx";
import { LIMITS } from "../parts/fields.tsx";
import { Setback, Words } from "../parts/states.tsx";

const REASONS: Record<string, string> = {
  budget: "the budget ran out",
  provider: "the model's provider failed",
  validator: "a check or the store is broken",
  interrupted: "it was interrupted",
};

export const whyStopped = (reason: string | null): string => `Stopped: ${REASONS[reason ?? ""] ?? reason}`;

export const Tally = ({ tally }: Pick<GroupOverview, "tally">): VNode => (
  <>
    {tally.map(([word, items]) => (
      <Status key={word} status={word} count={whole(items)} />
    ))}
  </>
);

export const NOUNS: Record<GroupOverview["kind"], string> = {
  each: "batch",
  compare: "comparison",
  pipeline: "pipeline",
};
const ITEM_NOUNS: Record<GroupOverview["kind"], string> = { each: "item", compare: "run", pipeline: "stage" };

/** What stands above the runs of a batch, a comparison or a pipeline. */
export function BatchHead({ id, overview }: { id: string; overview: GroupOverview | undefined }): VNode {
  const resume = useAction(`/batches/${id}/resume`);
  const cancel = useAction(`/batches/${id}/cancel`);
  const remove = useAction(`/batches/${id}/remove`);
  const { kind = "each", stop, canResume = false, canCancel = false, canRemove, limitsReached = [] } = overview ?? {};
  const noun = ITEM_NOUNS[kind];
  const form = (canResume || limitsReached.length > 0) && (
    <Resume action={resume} advice={stop?.advice} limits={limitsReached} noun={noun} />
  );
  return (
    <>
      <div class="subject">
        <h1>
          {sentence(NOUNS[kind])} <span class="id">{id}</span>
        </h1>
        <div class="actions two">
          {canCancel && <Cancel action={cancel} noun={NOUNS[kind]} />}
          {canRemove && <Remove action={remove} noun={NOUNS[kind]} />}
        </div>
        <p class="meta">
          <bdi>{overview?.task}</bdi>
        </p>
      </div>
      {overview && <Progress id={id} overview={overview} noun={noun} />}
      {(stop || form) && (
        <section class={`notice ${stop ? "warn" : ""}`}>
          {stop && <h2>{whyStopped(stop.reason)}</h2>}
          <p>{stop ? <Words text={stop.detail} /> : `Some ${noun}s did not finish, and can be tried again.`}</p>
          {form}
          {stop && (
            <p class="hint">
              From a terminal: <code>{stop.command}</code>
            </p>
          )}
        </section>
      )}
      {needsWords(resume, canResume) && <Setback action={resume} />}
      {needsWords(cancel, canCancel) && <Setback action={cancel} />}
      <Setback action={remove} />
    </>
  );
}

/** The whole batch's figures, which no filter changes. */
function Progress({ id, overview, noun }: { id: string; overview: GroupOverview; noun: string }): VNode {
  const { items, done, tally, cost, budgetUsd, formats } = overview;
  return (
    <section class="card" aria-label="Progress">
      <header>
        <h2>{done === undefined ? count(items, noun) : `${whole(done)} of ${count(items, noun)} done`}</h2>
        <span>
          <Cost {...cost} />
          {budgetUsd !== undefined && <span class="hint"> of a budget of {dollars(budgetUsd)}</span>}
        </span>
      </header>
      <progress aria-label={`${sentence(noun)}s done`} value={done} max={items} />
      <p class="meta">
        <Tally tally={tally} />
      </p>
      {formats.length > 0 && (
        <p class="meta">
          <span class="hint">The accepted items' records, merged, as</span>
          {formats.map((format) => (
            <a key={format} href={apiLink(`/batches/${id}/merged/${format}`)}>
              {format}
            </a>
          ))}
        </p>
      )}
    </section>
  );
}

interface ResumeProps {
  action: Action<object>;
  advice: BudgetAdvice | undefined;
  limits: NonNullable<GroupOverview["limitsReached"]>;
  noun: string;
}

function Resume({ action: { send, isBusy }, advice, limits, noun }: ResumeProps): VNode {
  // What has been typed outranks a suggestion that changes meanwhile.
  const [typed, setTyped] = useState<Record<string, string>>({});
  const values: Record<string, string | undefined> = { budget: advice && `${advice.usd}`, ...typed };
  const field = (name: string, label: string): VNode => (
    <label key={name} class="field">
      {label}
      <input
        type="number"
        required={name === "budget"}
        placeholder="unchanged"
        min={0}
        step="any"
        value={values[name] ?? ""}
        onInput={({ currentTarget }) => setTyped({ ...typed, [name]: currentTarget.value })}
      />
    </label>
  );
  function submit(event: Event): void {
    event.preventDefault();
    const set = limits.flatMap((limit) =>
      values[limit] ? `limits.${limit}=${Number(values[limit])}${limit === "time" ? "m" : ""}` : [],
    );
    void send({ set, budget: advice && Number(values.budget) });
  }
  return (
    <>
      <form class="controls" onSubmit={submit}>
        {advice && field("budget", "New total budget in USD")}
        {limits.map((limit) => field(limit, `${LIMITS[limit]}, for each ${noun}`))}
        <button type="submit" class="primary" aria-disabled={isBusy}>
          Resume
        </button>
      </form>
      {advice && (
        <p>
          A total of {dollars(advice.usd)} should finish the {count(advice.left, noun)} left.{" "}
          {advice.sampled > 0
            ? `That is an estimate from the ${count(advice.sampled, `finished ${noun}`)}, with a margin.`
            : `That is a rough guess, since no finished ${noun} shows what the others cost.`}
        </p>
      )}
    </>
  );
}
