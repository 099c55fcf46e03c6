// Resolves a task's `rows`: its table, the columns that a model sees, and the standard for the joined table.
import {
  CELL_LENGTH_MAX,
  type Check,
  clip,
  count,
  type FileData,
  isObject,
  isRecognised,
  isWorkbook,
  type KeyPath,
  type LocalBlobs,
  nearest,
  type Output,
  type Rows,
  readsSources,
  shownCells,
  splitSchema,
  type Task,
  workspacePath,
} from "@errand/protocol";
import { fold, isTableFile, readTableFile, type TableFile, unusedName } from "@errand/tables";
import picomatch from "picomatch";
import type { Source } from "./source.ts";

const DEFAULT_CHUNK = 25;
const ROWS_MAX = 500_000;
/** The joined table may have 64 MB, so this leaves room for the answers. */
const TABLE_MB_MAX = 48;
const NAMES_LISTED_MAX = 300;
/** The keys that errand adds to a row and to its answer. */
const OWN_KEYS = ["row", "unsure"];

const CLASHES: [keyof Task, string][] = [
  ["reuse", "a saved script writes a whole output, and `rows` asks a model for each row"],
  ["memory", "only a parent has a memory, and a task with `rows` has no parent"],
];

interface Loading {
  source: Source;
  inputs: ReadonlyMap<string, FileData>;
  /** The inputs that `rows.from` brought in itself. */
  brought: string[];
  files: LocalBlobs;
  warn(warning: string): void;
}

/** @returns the rows, and the output as it applies to the joined table */
export async function readRows(
  task: Task,
  output: Output | undefined,
  loading: Loading,
): Promise<{ rows: Rows; output: Output }> {
  const { source, inputs, files } = loading;
  const refuse = (at: KeyPath, message: string): Error => source.error([{ at, message }]);
  const warn = (at: KeyPath, message: string): void => loading.warn(source.describe({ at, message }));
  const written = task.rows;
  if (!written) {
    const audit = output?.checks.findIndex(({ kind }) => kind === "audit") ?? 0;
    throw refuse(["output", "checks", audit], "an audit samples the rows of a table. Add `rows`, or use `rubric`.");
  }
  for (const [key, why] of CLASHES) if (task[key]) throw refuse([key], `${why}. Remove one of them.`);
  if (!output || !isTableFile(output.file))
    throw refuse(["output"], "`rows` makes a table. Give `output.file` a .csv, .tsv, .xlsx, .json or .jsonl name.");
  const schema = answerSchemaOf(output, refuse);

  const paths = pathsOf(written.from, loading);
  const others = [...inputs.keys().filter((path) => !paths.has(path))];
  const [only = ""] = paths;
  const isTable = paths.size === 1 && !picomatch.scan(written.from).isGlob && isNamedBy(written.from, only);
  const known = [written.columns ?? []].flat();
  let table: TableFile = {
    columns: ["file"],
    header: ["file"],
    rows: [...paths].map((file) => ({ file })),
    skipped: [],
  };
  if (isTable) {
    if (!isTableFile(only))
      throw refuse(["rows", "from"], "name a .csv, .tsv, .xlsx, .json or .jsonl table, or a glob of files.");
    for (const key of ["tools", "skills", "web"] as const)
      if (key in task) throw refuse([key], "a table's rows are answered with no other tool. Remove it.");
    const file = inputs.get(only) ?? { content: "" };
    table = await source.blame(["rows", "from"], () => readTableFile(only, file, known, written.sheet));
    for (const part of table.skipped) warn(["rows", "from"], `in ${only}, ${part}.`);
    if (others.length > 0)
      warn(["inputs"], `no model sees ${listed(others)}. Put what every row needs into \`instructions\`.`);
  } else if (paths.size === 0) {
    throw refuse(["rows", "from"], "it matches no input. Correct it, or give the files with --input.");
  } else if (written.chunk !== undefined && written.chunk > 1) {
    warn(["rows", "chunk"], "each file has a worker of its own, so this is ignored.");
  }

  const text = table.rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  checkSize(table, text, output, refuse);
  const columns = columnsOf(table, known, (message) => refuse(["rows", "columns"], `${only} ${message}`));
  const fields = fieldsOf(schema, table.columns);
  for (const [field, column] of fields.filter(([field, column]) => field !== column))
    warn(["output", "schema"], `the input has a column ${field} too, so the answer's is called ${column}.`);
  const isScan = (path: string): boolean => isRecognised(inputs.get(path)?.text ?? "");
  const scanned = output.checks.some(readsSources) ? [...paths].filter(isScan) : [];
  const rows: Rows = {
    from: written.from,
    table: files.put(text),
    total: table.rows.length,
    shownBytes: isTable
      ? table.rows.reduce((sum, row) => sum + Buffer.byteLength(JSON.stringify(shownCells({ columns }, row))), 0)
      : [...paths].reduce((sum, path) => sum + textLength(inputs.get(path)), 0),
    columns,
    shared: isTable ? undefined : others,
    scanned: scanned.length > 0 ? scanned : undefined,
    chunk: isTable ? (written.chunk ?? DEFAULT_CHUNK) : 1,
    schema,
    fields,
  };
  return { rows, output: joinedOutput(output, rows, refuse) };
}

type Refuse = (at: KeyPath, message: string) => Error;

const listed = (names: string[]): string => clip(names.join(", "), NAMES_LISTED_MAX);
const textLength = (file: FileData | undefined): number =>
  (file?.text ?? (file?.binary ? "" : file?.content))?.length ?? 0;
/** A file from outside the task's folder is known by its base name. */
const isNamedBy = (from: string, path: string): boolean => `/${from.replaceAll("\\", "/")}`.endsWith(`/${path}`);

function pathsOf(from: string, { inputs, brought }: Loading): Set<string> {
  if (brought.length > 0) return new Set(brought);
  const name = workspacePath(from) ?? from;
  if (inputs.has(name)) return new Set([name]);
  const matches = picomatch(name);
  return new Set([...inputs.keys()].filter((path) => path.startsWith(`${name}/`) || matches(path)).sort());
}

/** @param text the table as it is stored */
function checkSize(table: TableFile, text: string, output: Output, refuse: Refuse): void {
  if (table.rows.length > ROWS_MAX || Buffer.byteLength(text) > TABLE_MB_MAX * 2 ** 20) {
    const limit = `${count(ROWS_MAX, "row")} and ${TABLE_MB_MAX} MB as JSON`;
    throw refuse(["rows", "from"], `a table may have ${limit}. Split it, and run the parts with --each.`);
  }
  const isTooLong = (cell: unknown): boolean =>
    (typeof cell === "object" ? JSON.stringify(cell) : `${cell}`).length > CELL_LENGTH_MAX;
  const tooLong = isWorkbook(output.file) ? table.rows.findIndex((row) => Object.values(row).some(isTooLong)) : -1;
  if (tooLong >= 0) {
    const most = count(CELL_LENGTH_MAX, "character");
    throw refuse(
      ["output", "file"],
      `row ${tooLong + 1} has a cell of over ${most}, which no workbook can hold. Use .csv.`,
    );
  }
}

function answerSchemaOf({ schema }: Output, refuse: Refuse): Rows["schema"] {
  const at = ["output", "schema"];
  const properties = isObject(schema) && schema.properties;
  if (!isObject(schema) || !isObject(properties) || Object.keys(properties).length === 0)
    throw refuse(at, "with `rows`, give the schema of one row's answer: { type: object, properties: { … } }.");
  const own = OWN_KEYS.find((key) => Object.hasOwn(properties, key));
  if (own) throw refuse(at, `errand adds a field called ${own} to every answer. Give yours another name.`);
  return { ...schema, properties };
}

function columnsOf(
  { columns, header, dates }: TableFile,
  wanted: string[],
  refuse: (message: string) => Error,
): Rows["columns"] {
  const shown = new Set(wanted.length === 0 ? columns : []);
  for (const name of columns.length > 0 ? wanted : []) {
    const column = columns.includes(name) ? name : columns.find((one) => fold(one) === fold(name));
    if (column === undefined) throw refuse(`has no column "${name}". Its columns are: ${listed(columns)}.`);
    shown.add(column);
  }
  const keyOf = (name: string): string =>
    unusedName(name, (key) => key === "row" || (key !== name && columns.includes(key)));
  return columns.map((name, index) => ({
    name,
    header: header[index] ?? name,
    shownAs: shown.has(name) ? keyOf(name) : undefined,
    isDate: dates?.has(name) || undefined,
  }));
}

function fieldsOf({ properties }: Rows["schema"], columns: string[]): Rows["fields"] {
  const taken = new Set(columns.map(fold));
  return Object.keys(properties).map((field) => [
    field,
    unusedName(field, (name) => taken.has(fold(name)) || (name !== field && Object.hasOwn(properties, name))),
  ]);
}

/** The schema now lists the table's columns, and the checks that concern one answer become checks of the rounds. */
function joinedOutput(output: Output, { schema, columns, fields, shared }: Rows, refuse: Refuse): Output {
  const answerFields = fields.map(([field]) => field);
  const all = [...columns.map(({ name }) => name), ...fields.map(([, column]) => column)];
  function requireFields(at: KeyPath, named: string[], known: string[], what: string): string[] {
    const stray = named.find((field) => !known.some((name) => `${field}.`.startsWith(`${name}.`)));
    if (stray === undefined) return named;
    throw refuse(["output", ...at], `${what} has no field "${stray}". The nearest is "${nearest(stray, known)}".`);
  }
  const checks = output.checks.map((check, index): Check => {
    const at = ["checks", index];
    if (check.kind === "unique" && columns.length > 0) requireFields(at, check.fields, all, "the table");
    if (check.kind === "grounded" || check.kind === "sourced") {
      const compared = check.kind === "sourced" && shared ? ({ compared: true } as const) : undefined;
      return {
        kind: "row-grounded",
        answerFields: requireFields(at, check.fields, answerFields, "an answer"),
        ...compared,
      };
    }
    if (check.kind !== "audit") return check;
    if (output.checks.findIndex(({ kind }) => kind === "audit") < index)
      throw refuse(["output", ...at], "a task has at most one audit. Name all the fields in the first.");
    const audited = check.answerFields.length > 0 ? check.answerFields : answerFields;
    return { ...check, answerFields: requireFields(at, audited, answerFields, "an answer") };
  });
  if (output.store && columns.length > 0) requireFields(["store", "key"], output.store.key, all, "the table");

  const properties = Object.fromEntries([
    // An input's cell may hold anything, and may be empty.
    ...columns.map(({ name }) => [name, { minLength: 0 }]),
    ...fields.map(([field, column]) => [column, schema.properties[field]]),
  ]);
  return { ...output, checks, schema: { ...splitSchema(schema).root, type: "array", items: { properties } } };
}
