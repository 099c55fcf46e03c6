import { type JsonSchema, type KeyPath, messageOf, nearest, UsageError } from "@errand/protocol";
import { type Browser, removeUriSchemePlugin, step, value } from "@hyperjump/browser";
import {
  type SchemaObject,
  setShouldValidateFormat,
  setShouldValidateSchema,
} from "@hyperjump/json-schema/draft-2020-12";
import "./formats.ts";
import { buildSchemaDocument, type CompiledSchema, compile, getSchema } from "@hyperjump/json-schema/experimental";
import { value as valueAt } from "@hyperjump/json-schema/instance/experimental";
import { show, showPath } from "../problems.ts";
import { isObject } from "../values.ts";
import { explain } from "./explain.ts";
import { type Failure, failuresOf, pathOf } from "./failures.ts";

const DRAFT_7 = "http://json-schema.org/draft-07/schema";
const DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema";
const ROOT = "https://errand.invalid/schema";

// Without these, the library has no way to fetch what a `$ref` names.
for (const scheme of ["http", "https", "file"]) removeUriSchemePlugin(scheme);
setShouldValidateFormat(true);
// The library's own test of a schema does not say what is wrong with it.
setShouldValidateSchema(false);

const metaSchemas = new Map<string, CompiledSchema>();

/** Throws a `UsageError` whose `at` starts with "schema". */
export async function compileSchema(source: JsonSchema): Promise<CompiledSchema> {
  const dialect = dialectOf(source);
  await checkAgainstMetaSchema(source, dialect);
  let root: Awaited<ReturnType<typeof getSchema>> | undefined;
  try {
    root = await getSchema(ROOT, privateRegistry(source, dialect));
    const compiled = await compile(root);
    // A reference that leads straight back to itself overflows the stack on any value.
    failuresOf(compiled, null);
    return compiled;
  } catch (error) {
    if (error instanceof RangeError) throw fault([], "a `$ref` leads back to itself without end.");
    throw (root && (await danglingReference(source, root, dialect))) ?? fault([], messageOf(error));
  }
}

function fault(path: KeyPath, message: string): UsageError {
  const where = path.length > 0 ? ` at ${showPath(path)}` : "";
  return new UsageError(`The schema is not valid${where}: ${message}`, { at: ["schema", ...path] });
}

function dialectOf(source: JsonSchema): string {
  if (typeof source === "boolean" || source.$schema === undefined) return DRAFT_2020;
  const bare = (uri: unknown): string => String(uri).replace(/^https?:|#$/g, "");
  const dialect = [DRAFT_7, DRAFT_2020].find((known) => bare(known) === bare(source.$schema));
  if (dialect) return dialect;
  throw fault(["$schema"], `${show(source.$schema)} is an unknown dialect. Use "${DRAFT_2020}" or "${DRAFT_7}#".`);
}

/** Keeps a task's schema out of the library's global tables, where its `$id` could meet another task's. */
function privateRegistry(source: JsonSchema, dialect: string): Browser {
  const body = typeof source === "boolean" ? source : { ...source, $schema: dialect };
  if (isObject(body)) Reflect.deleteProperty(body, "$vocabulary");
  const document = buildSchemaDocument(body as SchemaObject, ROOT, dialect);
  return { _cache: { ...document.embedded, [ROOT]: document } } as unknown as Browser;
}

async function checkAgainstMetaSchema(source: JsonSchema, dialect: string): Promise<void> {
  const meta = metaSchemas.get(dialect) ?? (await compile(await getSchema(dialect)));
  metaSchemas.set(dialect, meta);
  // The meta-schemas ask for ASCII in references, which is stricter than resolving them needs.
  const failure = failuresOf(meta, source).find(
    ({ keyword, expected }) => keyword !== "format" || expected === "regex",
  );
  if (failure) throw fault(pathOf(failure.node), `${explain(failure)}.${hint(failure)}`);
}

function hint({ keyword, expected, node }: Failure): string {
  const written = valueAt<unknown>(node);
  if (keyword === "format") return " Patterns are read in Unicode mode, where only special characters may be escaped.";
  if (keyword === "enum" && typeof written === "string")
    return ` Did you mean ${nearest(written, expected as string[])}?`;
  const isTuple = Array.isArray(written) && pathOf(node).at(-1) === "items";
  return isTuple ? " Use `prefixItems`, or name draft 7 in `$schema`." : "";
}

async function danglingReference(source: JsonSchema, root: Browser, dialect: string): Promise<UsageError | undefined> {
  for (const { path, target } of references(source, [])) {
    // In draft 7 a reference replaces the object that holds it.
    const steps = dialect === DRAFT_7 ? path.slice(0, -1) : path;
    const follow = async (): Promise<unknown> => {
      let at = root;
      for (const key of steps) at = await step(String(key), at);
      return value(at);
    };
    if ((await follow().catch(() => undefined)) !== undefined) continue;
    return fault(path, `${show(target)} is not in this schema, and nothing is fetched. Define it under \`$defs\`.`);
  }
  return undefined;
}

function* references(node: unknown, path: KeyPath): Generator<{ path: KeyPath; target: string }> {
  if (typeof node !== "object" || node === null) return;
  for (const [key, child] of Object.entries(node)) {
    if (key === "$ref" && typeof child === "string") yield { path: [...path, key], target: child };
    else yield* references(child, [...path, Array.isArray(node) ? Number(key) : key]);
  }
}
