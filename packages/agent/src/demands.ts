import { posix } from "node:path";
import {
  type Check,
  count,
  draftOf,
  isHidden,
  isReview,
  isWorkbook,
  type JsonSchema,
  type Output,
  reviewsOf,
} from "@errand/protocol";

const FORMS: Record<string, string> = {
  ".json": "a list of records",
  ".jsonl": "a record a line",
  ".csv": "a header and a record a row",
};

export function describeOutput({ file, changes, schema, checks, store }: Output, isWorker: boolean): string {
  if (changes) return describeChanges(changes, checks, isWorker);
  // The model is told of a store's key as if it were a `unique` check.
  const all: Check[] = store ? [...checks, { kind: "unique", fields: store.key }] : checks;
  const demands = [
    ...(schema === undefined
      ? []
      : [
          `${isWorkbook(file) && !describesList(schema) ? "each record" : "it"} fits the JSON Schema ${JSON.stringify(schema)}`,
        ]),
    ...new Set(all.map(describeCheck)),
  ];
  const form = isWorkbook(file)
    ? `a list of records, each one row of the workbook ${file} that the host makes from it`
    : schema === undefined && !all.every(isReview) && FORMS[posix.extname(file).toLowerCase()];
  const heading = `${isWorker ? "Your work goes towards" : "The output is"} ${draftOf(file)}${form ? `, ${form}` : ""}`;
  return demands.length > 0 ? `${heading}. It is accepted if:\n- ${demands.join("\n- ")}` : `${heading}.`;
}

const describesList = (schema: JsonSchema): boolean => typeof schema === "object" && schema.type !== "object";

function describeChanges(changes: string[], checks: Check[], isWorker: boolean): string {
  const barred = changes.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const allowed = changes.filter((glob) => !glob.startsWith("!"));
  const reviews = checks.filter(isReview).map((check) => `\n- ${describeCheck(check)}`);
  return [
    `${isWorker ? "Your work goes towards" : "The output is"} changes to the files that match ${allowed.join(", ")}` +
      `${barred.length > 0 ? `, but not ${barred.join(", ")}` : ""}: edit, add or delete them in place.`,
    "Those changes alone are applied to fresh inputs; any others are ignored.",
    ...(checks.some(isHidden) ? ["The result is accepted if hidden checks find it correct."] : []),
    ...(reviews.length > 0 ? [`The changes are accepted only if, as a patch:${reviews.join("")}`] : []),
  ].join(" ");
}

function describeCheck(check: Check): string {
  switch (check.kind) {
    case "count": {
      const bounds = [
        check.selector && `exactly one record for each match of the selector ${check.selector}`,
        check.min !== undefined && `at least ${count(check.min, "record")}`,
        check.max !== undefined && `at most ${count(check.max, "record")}`,
      ];
      return `it has ${bounds.filter(Boolean).join(", and ") || "records"}`;
    }
    case "unique":
      return `no two records share their ${check.fields.join(" and ")}`;
    case "grounded":
      return (
        `each ${check.fields.join(", ")} is null, or a stretch of the inputs' text (entities decoded, whitespace ` +
        "collapsed), or a whole link as written or resolved, or a list of these"
      );
    case "sourced": {
      const item = check.selector
        ? `one match of the selector ${check.selector}`
        : "one item of the inputs (a card, row, object, block or file)";
      return (
        `each record is from ${item}, ${check.complete === false ? "no item has two records" : "and each such item has exactly one record"}. ` +
        `Its ${check.fields.join(", ")} are copied whole from the same place in every item (entities decoded, whitespace ` +
        "collapsed, links as written or resolved), and are null only where the item has nothing there"
      );
    }
    case "cited":
      return (
        `it is Markdown with at least ${count(check.min, "citation")}. A citation is a marker in a sentence, as in ` +
        '`It weighs 40 kg.[^1]`, with a footnote on a line of its own: `[^1]: SOURCE: "the exact words"`. SOURCE is ' +
        "an input's path, or the name of a tool that fetched the words from outside; what you or another agent wrote " +
        "is no source. A quote is one unbroken stretch of its source. Every figure in a sentence or a table's row, " +
        "years and dates too, must be in a quote which that same sentence or row cites, so give no figure that you " +
        "worked out or rounded"
      );
    case "equals":
    case "script":
    case "command":
      return "hidden checks find it correct";
    case "row-grounded":
    case "audit":
      // These belong to `rows`, whose workers are told of their own row and not of the output.
      return "";
    case "rubric":
      return `a judge, who sees only it and the inputs, passes it on each of these:\n  - ${check.criteria.join("\n  - ")}`;
    case "person":
      return `a person approves it, who is asked: ${check.question}`;
  }
}

/** Names the checks that run on `submit` and not on `check`, for use in a sentence. Empty if there are none. */
export function submitOnlyChecks(output: Output | undefined): string {
  const hidden = output?.checks.some(isHidden) ? ["the hidden checks"] : [];
  return [...hidden, ...(reviewsOf(output).length > 0 ? ["the reviews"] : [])].join(" and ");
}
