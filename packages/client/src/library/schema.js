import { usageError } from "./errors.js";

/** @import { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec" */

const NOT_IN_JSON = ["bigint", "date", "file", "map", "set", "symbol"];
const PROBLEMS_SHOWN = 5;

/** zod would also refuse `z.coerce.date()`, which is as good as any other way to read a date from JSON. */
const ZOD_OPTIONS = /** @type {const} */ ({
  io: "input",
  unrepresentable: "any",
  /** @param {{ zodSchema: { _zod: { def: { type: string, coerce?: boolean } } } }} context */
  override({ zodSchema }) {
    const { type, coerce } = zodSchema._zod.def;
    if (NOT_IN_JSON.includes(type) && !coerce) throw new Error(`no file holds a ${type}. Use z.coerce, or transform()`);
  },
});

/**
 * @param {unknown} schema
 * @returns {schema is StandardSchemaV1}
 */
export const isStandard = (schema) => "~standard" in Object(schema);

/**
 * What an output, or a state, is to be held to.
 * @param {StandardSchemaV1} schema
 * @param {string} key where the task has it
 * @returns {Promise<unknown>}
 */
export async function jsonSchemaOf(schema, key) {
  /** @type {StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props>} */
  const { vendor, jsonSchema } = schema["~standard"];
  const zodSchema = /** @type {never} */ (schema);
  try {
    if (jsonSchema)
      return jsonSchema.input({ target: "draft-2020-12", libraryOptions: vendor === "zod" ? ZOD_OPTIONS : {} });
    if ("_zod" in schema) return (await import("zod")).toJSONSchema(zodSchema, ZOD_OPTIONS);
    if (vendor !== "zod")
      throw new Error(`${vendor} gives none. Wrap it in that library's Standard JSON Schema adapter`);
    return (await import("zod-to-json-schema")).zodToJsonSchema(zodSchema, {
      pipeStrategy: "input",
      removeAdditionalStrategy: "strict",
    });
  } catch (cause) {
    const { message } = /** @type {Error} */ (cause);
    throw usageError(`task: ${key}: errand needs it as JSON Schema, but ${message}.`, { cause });
  }
}

/**
 * An accepted value as its schema gives it, with defaults and transforms.
 * @param {StandardSchemaV1} schema
 * @param {unknown} value
 * @param {string} run
 * @returns {Promise<unknown>}
 */
export async function parse(schema, value, run) {
  const parsed = await schema["~standard"].validate(value);
  if (!parsed.issues) return parsed.value;
  const problems = parsed.issues.slice(0, PROBLEMS_SHOWN).map(({ path = [], message }) => {
    const at = path.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
    return at ? `${at}: ${message}` : message;
  });
  throw usageError(
    `The output of run ${run} does not fit output.schema (${problems.join("; ")}). The validator sees only the part ` +
      `that JSON Schema can say, so put a refinement in a \`script\` check. get("${run}") gives the output as it is.`,
  );
}
