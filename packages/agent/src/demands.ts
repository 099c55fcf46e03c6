import { posix } from "node:path";
import { type Check, count, type Output } from "@errand/protocol";

const FORMS: Record<string, string> = {
  ".json": "a list of records",
  ".jsonl": "a record a line",
  ".csv": "a header and a record a row",
};

export function describeOutput({ file, schema, checks, store }: Output, isWorker: boolean): string {
  // A store's key is as good as a check that it is unique.
  const all: Check[] = store ? [...checks, { kind: "unique", fields: store.key }] : checks;
  const demands = [
    ...(schema === undefined ? [] : [`it fits the JSON Schema ${JSON.stringify(schema)}`]),
    ...new Set(all.map(describeCheck)),
  ];
  const form = schema === undefined && all.length > 0 && FORMS[posix.extname(file).toLowerCase()];
  const heading = `${isWorker ? "Your work goes towards" : "The output is"} ${file}${form ? `, ${form}` : ""}`;
  return demands.length > 0 ? `${heading}. It is accepted if:\n- ${demands.join("\n- ")}` : `${heading}.`;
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
    case "equals":
    case "script":
      return "hidden checks find it correct";
  }
}
