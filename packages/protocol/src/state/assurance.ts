import { z } from "zod";
import { type Check, type Coverage, groundedFields, type Output } from "../stored/output.ts";
import type { Rows, RowsSummary } from "../stored/rows.ts";
import { count } from "../text.ts";

/** What a result's checks have shown and what they have not, in sentences for the user. */
export const Assurance = z.object({ proven: z.array(z.string()), unproven: z.array(z.string()) });
export type Assurance = z.infer<typeof Assurance>;

const NAMED_MAX = 3;

const list = (names: string[]): string => new Intl.ListFormat("en-GB").format(names);
const are = (names: string[]): string => `${list(names)} ${names.length === 1 ? "is" : "are"}`;

/** `audit` is absent where none was made. `auditors` are named where another model stood in for the strong model. */
type Shown = Coverage & {
  records: number | null;
  audit?: RowsSummary["audit"];
  auditors?: string[];
  isSelfAudited?: boolean;
};

const percent = (share: number): string => `${Number((100 * share).toFixed(4))}%`;

export function assuranceOf({ schema, checks }: Output, coverage: Shown, rows?: Rows): Assurance {
  const { records, scannedFiles = rows?.scanned ?? [] } = coverage;
  const uncheckedFields = rows ? uncheckedAnswerFields(rows, checks) : (coverage.uncheckedFields ?? []);
  const parts = checks.map((check) => partOf(check, coverage, checks));
  const fit = rows ? "Every row has exactly one answer, which fits the schema." : "The output fits its schema.";
  const proven = [...(schema === undefined ? [] : [fit]), ...parts.flatMap(({ proven = [] }) => proven)];
  const unproven = parts.flatMap(({ unproven = [] }) => unproven);
  if (!checks.some(({ kind }) => kind === "equals")) {
    const checksContent = rows || checks.some(({ kind }) => kind !== "count" && kind !== "unique");
    const isCounted = rows || checks.some((check) => check.kind === "sourced" || isExactCount(check));
    const how = checks.some(({ kind }) => kind === "script" || kind === "command") ? " against the inputs" : "";
    const names = list(uncheckedFields.map((field) => `\`${field}\``));
    if (names) unproven.push(`${names} ${uncheckedFields.length === 1 ? "was" : "were"} not checked${how}.`);
    if (!checksContent) unproven.push(`${records === null ? "The content was" : "The values were"} not checked.`);
    if (records !== null && !isCounted && !how) unproven.push("Records may be missing.");
  }
  if (scannedFiles.length > 0) {
    const named = scannedFiles.slice(0, scannedFiles.length > NAMED_MAX + 1 ? NAMED_MAX : undefined);
    const more = scannedFiles.length - named.length;
    const files = list(more > 0 ? [...named, count(more, "more file")] : named);
    unproven.push(`The text of ${files} is what tesseract read by OCR, and may be misread.`);
  }
  return { proven: [...new Set(proven)], unproven: [...new Set(unproven)] };
}

function uncheckedAnswerFields({ fields }: Rows, checks: Check[]): string[] {
  const named = checks.flatMap((check) => ("answerFields" in check ? check.answerFields : []));
  return fields.map(([field]) => field).filter((field) => !named.some((name) => `${name}.`.startsWith(`${field}.`)));
}

const isExactCount = (check: Check): boolean =>
  check.kind === "count" && (check.selector !== undefined || (check.min ?? 0) === check.max);

function partOf(
  check: Check,
  { unplacedFields = [], mayBeIncomplete, audit, auditors, isSelfAudited }: Shown,
  all: Check[],
): Partial<Assurance> {
  switch (check.kind) {
    case "count": {
      const { selector, min, max } = check;
      if (selector !== undefined) return { proven: [`There is one record for each match of ${selector}.`] };
      const bounds = [min !== undefined && `at least ${min}`, max !== undefined && `at most ${max}`].filter(Boolean);
      if (min !== undefined && min === max) return { proven: [`The output has exactly ${count(min, "record")}.`] };
      return { proven: bounds.length > 0 ? [`The number of records is ${bounds.join(" and ")}.`] : [] };
    }
    case "unique":
      return { proven: [`No two records share their ${list(check.fields)}.`] };
    case "grounded": {
      const sourced = groundedFields(all.filter(({ kind }) => kind === "sourced"));
      return groundedOnly(check.fields.filter((field) => !sourced.includes(field)));
    }
    case "sourced": {
      const placed = check.fields.filter((field) => !unplacedFields.includes(field));
      const loose = groundedOnly(unplacedFields);
      const isComplete = check.complete !== false && !mayBeIncomplete;
      const why = check.complete === false ? "the task does not ask for every item" : "the inputs show no regular list";
      return {
        proven: [
          ...(placed.length > 0 ? [`${are(placed)} sourced${isComplete ? ", and complete" : ""}.`] : []),
          ...loose.proven,
        ],
        unproven: [
          ...loose.unproven,
          ...(isComplete || all.some(isExactCount) ? [] : [`Records may be missing: ${why}.`]),
        ],
      };
    }
    case "row-grounded":
      return {
        proven: [`${are(check.answerFields)} found in each answer's own row or file.`],
        unproven: [`${list(check.answerFields)} may be from another part of the row or file, cut short or left out.`],
      };
    case "audit": {
      if (!audit?.lowerBound) return { unproven: ["The `audit` check was skipped."] };
      const sample = audit.sampled > 0 ? ` In a random sample, ${audit.agreed} of ${audit.sampled} agreed.` : "";
      const reference = auditors ? `the answers of ${list(auditors)}` : "the strong model";
      const claim = `the table agrees with ${reference} on ${list(check.answerFields)} in at least ${percent(check.agree)} of its rows`;
      return {
        proven: [`With ${percent(check.confidence)} confidence, ${claim}.${sample}`],
        unproven: [
          ...(isSelfAudited ? ["A model audited its own answers, which shows only that it is consistent."] : []),
          ...(auditors ? ["The strong model changed during the run, so agreement with the first is not shown."] : []),
          "Agreement is not truth: the strong model can be wrong too.",
        ],
      };
    }
    case "cited":
      return {
        proven: ["Each footnote's quote is in its source, and each figure is in a quote that its sentence cites."],
        unproven: ["Whether the sentences mean what their quotes mean was not checked."],
      };
    case "equals":
      return { proven: [`The output equals ${check.path}.`] };
    case "script":
      return { proven: [`${check.path} found no fault.`] };
    case "command":
      return { proven: ["The task's command passed."] };
    case "rubric":
      return {
        proven: check.criteria.map((criterion) => `A judge passed it on "${criterion}"`),
        unproven: ["A judge is a model, and can be wrong."],
      };
    case "person":
      return { proven: [`A person approved it, when asked "${check.question}"`] };
  }
}

function groundedOnly(fields: string[]): Assurance {
  if (fields.length === 0) return { proven: [], unproven: [] };
  return {
    proven: [`${are(fields)} found in the inputs.`],
    unproven: [`${list(fields)} may be from another item, or cut short.`],
  };
}
