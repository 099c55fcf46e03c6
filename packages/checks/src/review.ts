import { isHidden, isReview, type KeyPath, messageOf, nearest, type Output, UsageError } from "@errand/protocol";
import { countMatches, NO_PAGE } from "./checks/count.ts";
import { readAnswers } from "./checks/equals.ts";
import { type Fault, show } from "./problems.ts";
import { isHtml, recordFormatOf, type TextFile } from "./records/format.ts";
import { type Guide, guideFor } from "./records/guide.ts";
import type { Shape } from "./schema/shape.ts";

interface ReviewJob {
  output: Output;
  /** The `equals` files, by the index of their check. */
  answers: Map<number, TextFile>;
  pages: TextFile[];
  fetches: boolean;
}

export async function review({ output, answers, pages, fetches }: ReviewJob): Promise<Fault[]> {
  const faults = taskFaults(output);
  const attempt = async <Value>(at: KeyPath, action: () => Promise<Value>): Promise<Value | undefined> => {
    try {
      return await action();
    } catch (error) {
      faults.push({ at: (error instanceof UsageError && error.at) || at, message: messageOf(error) });
      return undefined;
    }
  };
  const guide =
    (await attempt(["schema"], () => guideFor(output))) ?? (await guideFor({ ...output, schema: undefined }));
  faults.push(...schemaFaults(output, guide));

  for (const [index, check] of output.checks.entries()) {
    const at = ["checks", index];
    const file = answers.get(index);
    if (file) await attempt(at, () => readAnswers(file, output, guide));
    if (!("selector" in check) || check.selector === undefined) continue;
    const { selector } = check;
    await attempt(at, () => countMatches(selector, ["<p></p>"]));
    if (!fetches && !pages.some(isHtml)) faults.push({ at, message: NO_PAGE });
  }
  return faults;
}

/** The faults that show without reading any file or the schema. */
export function taskFaults({ file, checks, store }: Output): Fault[] {
  const faults: Fault[] = [];
  const isText = recordFormatOf(file) === "text";
  const needsRecords = (name: string): string =>
    `\`${name}\` needs records, but ${file} is plain text. Name a .json, .jsonl, .csv, .tsv or .xlsx file, or remove it.`;
  for (const [index, check] of checks.entries()) {
    const fault = (message: string): unknown => faults.push({ at: ["checks", index], message });
    if (check.kind === "cited") {
      if (!isText) fault(`\`cited\` is for Markdown, but ${file} holds records. Name a .md file, or use \`grounded\`.`);
    } else if (isText && !isHidden(check) && !isReview(check)) fault(needsRecords(check.kind));
    if ("fields" in check && check.fields.length === 0) fault(`\`${check.kind}\` names no field. Name at least one.`);
    if (check.kind === "count" && (check.min ?? 0) > (check.max ?? Infinity)) {
      fault(`No count is at least ${check.min ?? 0} and at most ${check.max}. Lower \`min\` or raise \`max\`.`);
    }
  }
  if (isText && store) faults.push({ at: ["store"], message: needsRecords("store") });
  return faults;
}

function schemaFaults({ file, checks, store }: Output, { schema, recordShapes }: Guide): Fault[] {
  if (recordFormatOf(file) === "text") {
    const types = schema?.shape.types;
    if (!types?.size || types.has("string")) return [];
    const message = `${file} is plain text, which this schema can never accept. Name a .json, .jsonl or .csv file.`;
    return [{ at: ["schema"], message }];
  }
  const named = checks.flatMap((check, index) =>
    "fields" in check ? check.fields.map((field) => ({ at: ["checks", index], field })) : [],
  );
  const keys = store?.key.map((field) => ({ at: ["store", "key"], field })) ?? [];
  return [...named, ...keys].flatMap(({ at, field }) => {
    if (recordShapes.length === 0 || recordShapes.some((shape) => allows(shape, field))) return [];
    const known = recordShapes.flatMap((shape) => namesLike(shape, field));
    const meant = nearest(field, known);
    return [
      { at, message: `The schema allows no field ${show(field)}.${meant ? ` Did you mean ${show(meant)}?` : ""}` },
    ];
  });
}

function allows(shape: Shape, field: string): boolean {
  if (!shape.rulesOut(field)) return true;
  const [head = "", ...rest] = field.split(".");
  return rest.length > 0 && !shape.rulesOut(head) && allows(shape.property(head).element, rest.join("."));
}

/** The declared fields at the level where the dotted name `field` first departs from the schema. */
function namesLike(shape: Shape, field: string): string[] {
  const [head = "", ...rest] = field.split(".");
  if (rest.length === 0 || !shape.names.includes(head)) return shape.names;
  return namesLike(shape.property(head).element, rest.join(".")).map((name) => `${head}.${name}`);
}
