import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { HeadView } from "../../views/head.ts";
import type { Action } from "../api.ts";
import { dollars, sentence } from "../format.ts";
import { When } from "../parts/facts.tsx";
import { LIMITS } from "../parts/fields.tsx";
import { Text } from "../parts/layout.tsx";
import { fileLink, link } from "../route.ts";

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
  rows: "some rows have no valid answer",
  table: "the joined table fails a check",
};

type Raise = NonNullable<HeadView["raise"]>;

/** Why a run is not running, and what can be done about it. If it `isBrief`, the rest is left out. */
export function Notices({ run, resume, isBrief }: { run: HeadView; resume: Action<object>; isBrief: boolean }): VNode {
  const { status, reason, detail, problems, stopping, warnings } = run;
  const canResume = status === "stopped" || (status === "rejected" && reason !== "table");
  const why = reason === status ? undefined : (REASONS[reason ?? ""] ?? reason);
  return (
    <>
      {why && (
        <section class={`notice ${status === "stopped" ? "warn" : "bad"}`}>
          <h2>
            {sentence(status)}: {why}
          </h2>
          <Text name="problems" text={[detail, ...problems].join("\n")} />
          {run.refused && (
            <p>
              <a href={fileLink(run.id, run.refused)}>
                Open the refused file, <bdi>{run.refused.path}</bdi>
              </a>
            </p>
          )}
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
                offersPolicy={reason === "policy" || (reason === "provider" && !!detail?.includes("context.policy"))}
              />
            )
          )}
        </section>
      )}
      {stopping && <p class="notice warn">Stopping once the calls in flight have finished. {stopping}</p>}
      {!isBrief && warnings.length > 0 && (
        <section class="notice" aria-label="Warnings">
          <Text name="warnings" text={warnings.join("\n")} />
        </section>
      )}
      {run.reused && <p class="hint">The run reused a script that an earlier run had saved.</p>}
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
  offersPolicy: boolean;
}

function Resume({ action: { send, isBusy }, raise, offersModels, offersPolicy }: ResumeProps): VNode {
  const [choice, setChoice] = useState<{ parent?: string; worker?: string }>({});
  const [policy, setPolicy] = useState<string>();
  const [value, setValue] = useState(`${raise?.suggested}`);
  const limits = raise ? { [raise.limit]: raise.limit === "time" ? `${Number(value)}m` : Number(value) } : {};
  return (
    <>
      <form
        class="controls"
        onSubmit={(event) => {
          event.preventDefault();
          void send({ limits, choice, policy });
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
        {offersPolicy && (
          <label class="field">
            Context policy
            <input
              placeholder="unchanged, or auto"
              onInput={(event) => setPolicy(event.currentTarget.value.trim() || undefined)}
            />
          </label>
        )}
        <button type="submit" class="primary" aria-disabled={isBusy}>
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
