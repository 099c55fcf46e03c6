import { clip, type KeyPath, misspelt, UsageError } from "@errand/protocol";
import type { z } from "zod";

export interface Problem {
  at: KeyPath;
  message: string;
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "keys with values",
  record: "keys with values",
};

/** Parses what a person wrote, and says what is wrong in their terms. */
export function explain<T>(schema: z.ZodType<T>, value: unknown): { value: T } | { problems: Problem[] } {
  const { success, data, error } = schema.safeParse(value, { error: wording, reportInput: true });
  if (success) return { value: data };
  const problems = error.issues.flatMap((issue) => flatten(issue, []));
  // A misspelt key is also a missing one, and the spelling is the cause.
  const isMisspelt = ({ at, message }: Problem): boolean =>
    message === MISSING && problems.some((other) => other.message.includes(`mean "${at.at(-1)}"`));
  return { problems: problems.filter((problem) => !isMisspelt(problem)) };
}

const MISSING = "it is missing. Add it.";

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return mismatch([issue.expected], issue.input);
    case "unrecognized_keys":
      // `flatten` words one problem for each key, and needs the known ones for that.
      return Object.keys((issue.inst as z.ZodObject).shape).join(", ");
    case "invalid_value": {
      const values = issue.values.map(String);
      if (issue.input === undefined) return `it is missing. Add one of: ${values.join(", ")}.`;
      return `${quote(issue.input)} is not available. Use ${values.length > 1 ? "one of: " : ""}${values.join(", ")}.`;
    }
    case "too_small":
      if (issue.origin !== "number") return "it may not be empty.";
      return `give a number ${issue.inclusive ? "of at least" : "above"} ${issue.minimum}.`;
    case "too_big":
      return `give at most ${issue.maximum}${issue.origin === "string" ? " characters" : ""}.`;
    default:
      return undefined;
  }
}

function flatten(issue: z.core.$ZodIssue, base: KeyPath): Problem[] {
  const at = [...base, ...(issue.path as KeyPath)];
  switch (issue.code) {
    case "unrecognized_keys":
      return issue.keys.map((key) => ({
        at: [...at, key],
        message: /^\d+$/.test(key)
          ? "a comma ends the value before it. Write a number with a point, as in 0.5."
          : unknownKey(key, issue.message),
      }));
    case "invalid_key":
      return issue.issues.flatMap((inner) => flatten(inner, at));
    case "invalid_union": {
      const wrongKind = (branch: z.core.$ZodIssue[]): string[] =>
        branch.flatMap((inner) => (inner.code === "invalid_type" && inner.path.length === 0 ? inner.expected : []));
      // The form that was meant is the one of the right kind with the least wrong.
      const [meant] = issue.errors
        .filter((branch) => wrongKind(branch).length === 0)
        .map((branch) => branch.flatMap((inner) => flatten(inner, at)))
        .sort((a, b) => a.length - b.length);
      return meant ?? [{ at, message: mismatch(issue.errors.flatMap(wrongKind), issue.input) }];
    }
    default:
      return [{ at, message: issue.message.replace(/\.?$/, ".") }];
  }
}

function unknownKey(key: string, known: string): string {
  const meant = misspelt(key, known.split(", "));
  return `unknown key. ${meant ? `Did you mean "${meant}"? ` : ""}The keys here are: ${known}.`;
}

function mismatch(expected: string[], input: unknown): string {
  const wanted = [...new Set(expected.map((kind) => KINDS[kind] ?? kind))].join(", or ");
  if (input === undefined) return MISSING;
  if (input === null) return `it is empty. Give ${wanted}, or remove it. A value that starts with # needs quotes.`;
  const needsQuotes = expected.includes("string") && !Array.isArray(input);
  const hint = needsQuotes ? " If it is meant as text, put it in quotes." : "";
  return `expected ${wanted}, but found ${quote(input)}.${hint}`;
}

function quote(input: unknown): string {
  if (typeof input === "object" && input !== null) return Array.isArray(input) ? "a list" : "keys with values";
  return typeof input === "string" ? JSON.stringify(clip(input, 40)) : String(input);
}

/** Parses what a program or a request gave, and throws a `UsageError` with a line for each problem. */
export function parseOrExplain<T>(schema: z.ZodType<T>, value: unknown, ...prefix: string[]): T {
  const parsed = explain(schema, value);
  if ("value" in parsed) return parsed.value;
  const lines = parsed.problems.map(({ at, message }) => [...prefix, at.join("."), message].filter(Boolean).join(": "));
  throw new UsageError(lines.join("\n"));
}
