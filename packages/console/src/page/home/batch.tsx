import type { BatchGlance } from "@errand/app/watch/groups";
import type { VNode } from "preact";
import { count, whole } from "../format.ts";
import { Status } from "../parts/facts.tsx";
import { Words } from "../parts/states.tsx";

const REASONS: Record<string, string> = {
  budget: "the budget ran out",
  provider: "the model's provider failed",
  validator: "a check or the store is broken",
  interrupted: "it was interrupted",
};

export const whyStopped = (reason: string | null): string => `Stopped: ${REASONS[reason ?? ""] ?? reason}`;

export function WithoutRun({ glance }: { glance: BatchGlance }): VNode {
  return (
    <>
      {glance.withoutRun.map(([word, items]) => (
        <Status key={word} status={word} count={whole(items)} />
      ))}
    </>
  );
}

/** What stands above a batch's runs. */
export function BatchHead({ glance }: { glance: BatchGlance }): VNode {
  const { items, stop } = glance;
  return (
    <>
      <p class="meta">
        <span class="tag">{count(items, "item")}</span>
        <WithoutRun glance={glance} />
      </p>
      {stop && (
        <section class="notice warn">
          <h2>{whyStopped(stop.reason)}</h2>
          <p>
            <Words text={stop.detail} />
          </p>
          <p>
            To go on: <code>{stop.command}</code>
          </p>
        </section>
      )}
    </>
  );
}
