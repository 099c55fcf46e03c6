import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { HeadView } from "../../views/head.ts";
import type { Action } from "../api.ts";
import { dollars, sentence } from "../format.ts";
import { When } from "../parts/facts.tsx";
import { Text } from "../parts/layout.tsx";
import { link } from "../route.ts";

const REASONS: Record<string, string> = {
  usd: "it reached its spending limit",
  budget: "its batch's or the day's budget ran out",
  steps: "it reached its limit of steps",
  time: "it reached its time limit",
  provider: "the model's provider failed it",
  validator: "a check or the store is broken",
  policy: "its context policy failed",
  interrupted: "it was interrupted",
  repairs: "its repairs ran out",
};

type Raise = NonNullable<HeadView["raise"]>;

const LIMITS: Record<Raise["limit"], string> = {
  usd: "New limit in USD",
  steps: "New limit of steps",
  time: "New limit in minutes",
  repairs: "New limit of repairs",
};

/** Why a run is not running, and what can be done about it. If it `isBrief`, the rest is left out. */
export function Notices({ run, resume, isBrief }: { run: HeadView; resume: Action<object>; isBrief: boolean }): VNode {
  const { status, reason, detail, problems, stopping, warnings } = run;
  const canResume = status === "stopped" || status === "rejected";
  const why = reason === status ? undefined : (REASONS[reason ?? ""] ?? reason);
  return (
    <>
      {why && (
        <section class={`notice ${status === "stopped" ? "warn" : "bad"}`}>
          <h2>
            {sentence(status)}: {why}
          </h2>
          <Text text={[detail, ...problems].join("\n")} />
          {run.resumedInVainAt && (
            <p>
              It went on at <When time={run.resumedInVainAt} />, and stopped again before any model had replied.
            </p>
          )}
          {run.needsBatch ? (
            <p class="controls">
              <a href={link(`/batches/${run.batch}`)}>It goes on when its batch is resumed</a>
            </p>
          ) : (
            canResume && (
              <Resume
                key={run.raise?.least}
                action={resume}
                raise={run.raise}
                offersModels={reason === "provider" && !run.replayed}
              />
            )
          )}
        </section>
      )}
      {stopping && <p class="notice warn">Stopping once the calls in flight have finished. {stopping}</p>}
      {!isBrief && warnings.length > 0 && (
        <section class="notice" aria-label="Warnings">
          <Text text={warnings.join("\n")} />
        </section>
      )}
      {run.replayed && (
        <p class="hint">
          Every cost here is replayed: the models' replies came from a recording, and nothing was spent.{" "}
          {!isBrief && run.replayNote}
        </p>
      )}
    </>
  );
}

interface ResumeProps {
  action: Action<object>;
  raise: Raise | undefined;
  offersModels: boolean;
}

function Resume({ action: { send, isBusy }, raise, offersModels }: ResumeProps): VNode {
  const [choice, setChoice] = useState<{ parent?: string; worker?: string }>({});
  const [value, setValue] = useState(`${raise?.suggested}`);
  const limits = raise ? { [raise.limit]: raise.limit === "time" ? `${Number(value)}m` : Number(value) } : {};
  return (
    <>
      <form
        class="controls"
        onSubmit={(event) => {
          event.preventDefault();
          void send({ limits, choice });
        }}
      >
        {raise && (
          <label class="field">
            {LIMITS[raise.limit]}
            <input
              type="number"
              required
              aria-describedby="range"
              step={raise.limit === "usd" || raise.limit === "time" ? "any" : 1}
              value={value}
              onInput={(event) => setValue(event.currentTarget.value)}
            />
          </label>
        )}
        {offersModels &&
          (["parent", "worker"] as const).map((role) => (
            <label key={role} class="field">
              {sentence(role)} model
              <input
                type="text"
                placeholder="unchanged"
                onInput={(event) => setChoice({ ...choice, [role]: event.currentTarget.value.trim() || undefined })}
              />
            </label>
          ))}
        <button type="submit" class="primary" disabled={isBusy}>
          Resume
        </button>
      </form>
      {raise && (
        <p id="range" class="hint">
          {rangeOf(raise)}
        </p>
      )}
    </>
  );
}

function rangeOf({ limit, least, most }: Raise): string {
  const cap = most === undefined ? "" : ` The config's budget.run allowed ${dollars(most)}.`;
  return `The least that gets it further is ${limit === "usd" ? dollars(least) : least}.${cap}`;
}
