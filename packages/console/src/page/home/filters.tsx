import type { RunRow } from "@errand/app/watch/run-index";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChoicesView } from "../../views/filter.ts";
import { useView } from "../api.ts";
import { count } from "../format.ts";
import { withLabel } from "../parts/facts.tsx";
import { Choice, Search } from "../parts/fields.tsx";
import { StillReading } from "../parts/states.tsx";
import { filtersOf, go, type Query, type Route, refine } from "../route.ts";

const CHOICES_MS = 3000;

const STATUSES: RunRow["status"][] = [
  "running",
  "waiting",
  "accepted",
  "unchecked",
  "stopped",
  "rejected",
  "failed",
  "cancelled",
];

const CHOSEN = "chosen";
const PERIODS: [string, string][] = [
  ["1", "Today"],
  ["7", "Last 7 days"],
  ["30", "Last 30 days"],
  [CHOSEN, "Chosen days"],
];

export const useChoices = (batch?: string): ChoicesView | undefined =>
  useView<ChoicesView>("/choices", { batch }, CHOICES_MS).view;

export const unfiltered = (route: Route): Query =>
  Object.fromEntries(Object.keys(filtersOf(route)).map((key) => [key, undefined]));

/** The filters stand above what they change, so that they stay where they are. */
export function Filters({ route, choices }: { route: Route; choices: ChoicesView | undefined }): VNode {
  const { query, labels } = route;
  const days = query.days ?? (query.from || query.to ? CHOSEN : undefined);
  const isFiltered = Object.values(filtersOf(route)).flat().some(Boolean);
  return (
    <search class="filters">
      <Search value={query.search} placeholder="An id, a task or a label" />
      <Choice label="Status" name="status" value={query.status} any="Any status" options={STATUSES} />
      <Choice label="Task" name="task" value={query.task} any="Any task" options={choices?.tasks ?? []} />
      <Choice label="Period" name="days" value={days} any="All time" options={PERIODS} also={{ from: "", to: "" }} />
      <LabelField offered={choices?.labels.filter((label) => !labels.includes(label)) ?? []} />
      {days === CHOSEN &&
        Object.entries({ from: "From (UTC)", to: "To (UTC)" }).map(([name, label]) => (
          <label key={name} class="field">
            {label}
            <input
              type="date"
              value={query[name] ?? ""}
              onInput={({ currentTarget }) => refine({ days, [name]: currentTarget.value }, name)}
            />
          </label>
        ))}
      <div class="chips">
        <button
          type="button"
          class="quiet"
          aria-disabled={!isFiltered}
          onClick={() => isFiltered && refine(unfiltered(route))}
        >
          Clear all
        </button>
        {labels.map((label) => (
          <button
            key={label}
            type="button"
            aria-label={`Remove the filter ${label}`}
            onClick={() => refine({ label: labels.filter((other) => other !== label) })}
          >
            <bdi>{label}</bdi> ×
          </button>
        ))}
      </div>
    </search>
  );
}

/** A label is added when it is picked from the list, or typed and entered. */
function LabelField({ offered }: { offered: string[] }): VNode {
  const [text, setText] = useState("");
  function add(label: string): void {
    setText("");
    go(withLabel(label));
  }
  return (
    <form
      class="field"
      onSubmit={(event) => {
        event.preventDefault();
        const typed = text.trim();
        // A value alone will do, if only one label has it.
        const [only, other] = offered.filter((label) => label.endsWith(`=${typed}`));
        if (typed) add(only && !other && !typed.includes("=") ? only : typed);
      }}
    >
      <label for="label">Add a label</label>
      <input
        id="label"
        list="labels"
        placeholder="KEY=VALUE"
        autocomplete="off"
        value={text}
        onInput={({ currentTarget: { value }, inputType }) =>
          (!inputType || inputType === "insertReplacementText") && offered.includes(value) ? add(value) : setText(value)
        }
      />
      <datalist id="labels">
        {offered.map((label) => (
          <option key={label} value={label} />
        ))}
      </datalist>
    </form>
  );
}

/** What the totals lack. */
export function Caveats({ isWhole, leftOut }: { isWhole: boolean; leftOut: number }): VNode {
  return (
    <>
      <StillReading isWhole={isWhole} />
      {leftOut > 0 && (
        <p class="hint">
          These totals leave out {count(leftOut, "removed run")} of the period. A removed run keeps only its day, task
          and cost, so no label, status or search can find it.
        </p>
      )}
    </>
  );
}
