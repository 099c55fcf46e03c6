import type { WhatifView } from "@errand/app/analyses";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { RARELY_MS, useView } from "../api.ts";
import { dollars, percent, whole } from "../format.ts";
import { Cost } from "../parts/facts.tsx";
import { Card, Grid } from "../parts/layout.tsx";
import { Pending, Words } from "../parts/states.tsx";
import { refine } from "../route.ts";
import type { RunProps } from "./reading.ts";

const ROLES = { parent: "Parent model", worker: "Worker model" };

/** Prices the run's steps under other context policies and models, as `errand whatif` does. */
export function WhatIf({ run, query: { parent, worker } }: RunProps): VNode {
  const { view, problem } = useView<WhatifView>(`/runs/${run.id}/whatif`, { parent, worker }, RARELY_MS);
  const [typed, setTyped] = useState<RunProps["query"]>({});
  useLayoutEffect(() => setTyped({ parent, worker }), [parent, worker]);
  return (
    <Card
      title="What the run would cost under other policies and models"
      aside={
        <span class="hint">
          Billed at <Cost {...run} />
        </span>
      }
    >
      <form
        class="controls"
        onSubmit={(event) => {
          event.preventDefault();
          refine({ parent: typed.parent?.trim(), worker: typed.worker?.trim() });
        }}
      >
        {Object.entries(ROLES).map(([role, label]) => (
          <label key={role} class="field">
            {label}
            <input
              name={role}
              placeholder="unchanged"
              value={typed[role] ?? ""}
              onInput={({ currentTarget }) => setTyped({ ...typed, [role]: currentTarget.value })}
            />
          </label>
        ))}
        <button type="submit">Price</button>
      </form>
      {view ? (
        <>
          <Grid
            label="Estimated costs"
            head={["Policy", "Model", "Cuts", "Summaries", "Largest request", "Cache hits", "Estimated cost"]}
            firstNumber={2}
            rows={view.rows.map(({ policy, model, cuts, summaries, largestRequest, overflows, cacheHits, usd }) => [
              policy,
              model,
              whole(cuts),
              whole(summaries),
              `${whole(largestRequest)}${overflows > 0 ? `, ${whole(overflows)} too long` : ""}`,
              percent(cacheHits),
              dollars(usd),
            ])}
          />
          <p class="hint">
            <Words text={view.notes.join(" ")} />
          </p>
        </>
      ) : problem?.status === 400 ? (
        <p class="refusal" role="alert">
          <Words text={problem.message} />
        </p>
      ) : (
        <Pending problem={problem} />
      )}
    </Card>
  );
}
