import type { Output, Store } from "@errand/protocol";
import { type Databases, databaseUrl } from "./databases.ts";
import type { ColumnFacts, Survey } from "./engine.ts";
import { columnKey, nameProblems, show } from "./rows.ts";
import { recordShapeOf } from "./shape.ts";
import { engineFor, tableProblem } from "./store.ts";

/** With a problem, no output can be saved. With a warning, some outputs cannot be saved. */
export interface StoreReview {
  problems: string[];
  warnings: string[];
}

interface Field {
  name: string;
  /** Empty if the schema does not say. */
  types: string[];
  required: boolean;
}

/** What the key and the schema tell of a record. */
interface Outline {
  fields: Field[];
  /** The schema lists a record's fields, so no other is expected. */
  isListed: boolean;
}

/**
 * How the output would not fit its table, as far as the key and the schema show. It changes nothing.
 * Throws a `UsageError` if the database's URL is missing or not valid.
 */
export async function reviewStore(output: Output, databases: Databases): Promise<StoreReview> {
  const { store } = output;
  if (!store) return { problems: [], warnings: [] };
  const url = databaseUrl(store, databases);
  const outline = await outlineOf(output, store);
  const names = outline.fields.filter(({ required }) => required).map(({ name }) => name);
  const misnamed = [tableProblem(store, url) ?? [], ...nameProblems(names, url)].flat();
  if (misnamed.length > 0) return { problems: misnamed, warnings: [] };

  const { obstacles, table } = await (await engineFor(url))
    .survey(url, store, databases.env)
    .catch((): Survey => ({ obstacles: [] }));
  const review: StoreReview = { problems: obstacles, warnings: [] };
  for (const [isCertain, finding] of table ? compare(outline, table, store, url) : []) {
    const where = `In the table ${show(store.table)} of the database "${store.database}"`;
    review[isCertain ? "problems" : "warnings"].push(`${where}, ${finding}`);
  }
  return review;
}

async function outlineOf(output: Output, { key }: Store): Promise<Outline> {
  const shape = await recordShapeOf(output);
  const narrowed = narrowedFields(output.schema);
  const fields = [...new Set([...key, ...(shape?.names ?? [])])].map((name): Field => {
    const types = [...(shape?.property(name).types ?? [])].filter((type) => type !== "null");
    return {
      name,
      types: narrowed.has(name) && types.includes("string") ? [] : types,
      required: key.includes(name) || Boolean(shape?.requires(name)),
    };
  });
  return { fields, isListed: Boolean(shape?.names.length) };
}

/** The fields whose text has a `pattern`, and so may be what a column of another type reads, such as a long id. */
function narrowedFields(schema: unknown): Set<string> {
  const names = new Set<string>();
  JSON.stringify(schema, (name, value) => {
    if (typeof value?.pattern === "string") names.add(name);
    return value;
  });
  return names;
}

function* compare(
  { fields, isListed }: Outline,
  { columns, hasRows, mayAlter }: NonNullable<Survey["table"]>,
  { key }: Store,
  url: string,
): Generator<[isCertain: boolean, finding: string]> {
  const unfilled = new Set(columns);
  for (const field of fields) {
    const column =
      columns.find(({ name }) => name === field.name) ??
      columns.find(({ name }) => columnKey(name, url) === columnKey(field.name, url));
    if (column) {
      unfilled.delete(column);
      yield* clashes(field, column);
    } else if (!mayAlter) {
      yield [
        field.required,
        `there is no column ${show(field.name)}, and errand may add one only to a table that its user owns. Add it.`,
      ];
    }
  }
  for (const { name, required } of isListed ? unfilled : []) {
    if (!required) continue;
    // Records that only update existing rows can do without the column.
    const mayUpdate = hasRows && key.length > 0;
    const fix = "Add it to the schema, or give the column a default.";
    yield [!mayUpdate, `a new row needs a value for ${show(name)}, and the output has no such field. ${fix}`];
  }
}

function* clashes(
  { name, types, required }: Field,
  { type, takes, computed }: ColumnFacts,
): Generator<[boolean, string]> {
  if (computed) yield [required, `the database works out ${show(name)} itself. Rename the field, or remove it.`];
  const refused = takes ? types.filter((kind) => !takes.includes(kind)) : [];
  if (refused.length === 0) return;
  // A number may turn out to be whole.
  const mayFit = refused.length < types.length || (refused.includes("number") && takes?.includes("integer"));
  const hint = refused.includes("string") ? " If the text always fits, give the field a `pattern`." : "";
  yield [
    !mayFit,
    `${show(name)} is of type ${type}, but the schema says ${refused.join(" or ")}. Change one of them.${hint}`,
  ];
}
