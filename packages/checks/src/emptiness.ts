import type { Emptiness, Output } from "@errand/protocol";
import { FIELDS_LISTED_MAX } from "./limits.ts";
import { type Problems, place } from "./problems.ts";
import { countFilled, fieldOf, outermost } from "./records/fields.ts";
import type { Guide } from "./records/guide.ts";
import type { Content } from "./records/read.ts";
import { isBlank, isObject } from "./values.ts";

/** What an output lacks though its checks pass. Whatever the task allows in so many words is left out. */
export function emptinessOf({ value, records }: Content, { checks }: Output, guide: Guide): Emptiness {
  if (checks.some(({ kind }) => kind === "equals")) return {};
  if (isBlank(records ?? value)) {
    const allowsNone = checks.some((check) => check.kind === "count" && (check.min === 0 || check.max === 0));
    const shapes = guide.eachRecord || !guide.schema ? [] : [guide.schema.shape];
    const lists = shapes.flatMap((shape) => [shape, ...shape.names.map((name) => shape.property(name))]);
    const isAllowed = !records?.length && (allowsNone || lists.some((shape) => shape.allowsEmpty));
    return isAllowed ? {} : { emptyOutput: true };
  }
  if (!records) return {};
  const filled = countFilled(records);
  // A table's blank cells, and a JSON record's, may be left out altogether.
  for (const name of guide.recordShapes[0]?.names ?? []) if (!filled.has(name)) filled.set(name, 0);
  const empty = outermost([...filled].flatMap(([field, count]) => (count === 0 ? [field] : [])));
  const emptyFields = empty.filter((field) => !mayBeEmpty(guide, field)).slice(0, FIELDS_LISTED_MAX);
  return emptyFields.length > 0 ? { emptyFields } : {};
}

/** A field's dots may lead into objects, or be part of its name. */
const mayBeEmpty = ({ recordShapes }: Guide, field: string): boolean =>
  recordShapes.some(
    (record) =>
      record.property(field).allowsEmpty ||
      field.split(".").reduce((shape, name) => shape.element.property(name), record).allowsEmpty,
  );

/** A record with nothing in it to ground would do to make up a count. */
export function checkGroundable(records: unknown[], fields: string[], guide: Guide, problems: Problems): void {
  // A task that grounds one field, and lets it be null, has said that some records lack it.
  const mayLack = fields.length === 1 && fields.every((field) => mayBeEmpty(guide, field));
  for (const [index, record] of records.entries()) {
    const hasValue = mayLack ? !isBlank(record) : fields.some((field) => !isBlank(fieldOf(record, field)));
    if (isObject(record) && hasValue) continue;
    const fix = isObject(record) ? "Give its values under those names" : "Write it as an object";
    problems.add(
      "nothing to ground",
      () => `${place(index)}: it has none of ${fields.join(", ")}. ${fix}, or remove it.`,
    );
  }
}
