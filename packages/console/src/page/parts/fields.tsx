import type { Raise } from "@errand/app/limits";
import type { VNode } from "preact";
import { type Query, refine } from "../route.ts";

export const LIMITS: Record<Raise["limit"], string> = {
  usd: "New limit in USD",
  steps: "New limit of steps",
  time: "New limit in minutes",
  repairs: "New limit of repairs",
};

/** The box has no state of its own, so it always says what the address says. */
export function Search({ value = "", placeholder }: { value: string | undefined; placeholder: string }): VNode {
  return (
    <label class="field search">
      Search
      <input
        type="search"
        placeholder={placeholder}
        value={value}
        onInput={({ currentTarget }) => refine({ search: currentTarget.value }, "search")}
      />
    </label>
  );
}

interface ChoiceProps {
  label: string;
  /** The key of the query that it sets. */
  name: string;
  value: string | undefined;
  /** What leaving it out means. */
  any: string;
  options: (string | [value: string, text: string])[];
  /** What else changes in the query. */
  also?: Query;
}

export function Choice({ label, name, value = "", any, options, also }: ChoiceProps): VNode {
  const texts = new Map([
    ["", any],
    ...options.map((one): [string, string] => (typeof one === "string" ? [one, one] : one)),
  ]);
  // The address may hold a value that is not on offer, and that value filters all the same.
  if (!texts.has(value)) texts.set(value, value);
  return (
    <div class="field">
      <label for={name}>{label}</label>
      <select id={name} value={value} onChange={(event) => refine({ ...also, [name]: event.currentTarget.value })}>
        {Array.from(texts, ([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
