import { usageError } from "./errors.js";
import { ZOD_3_OPTIONS, ZOD_OPTIONS } from "./zod.js";

/** @import { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec" */

const PROBLEMS_SHOWN = 5;

/**
 * @param {unknown} schema
 * @returns {schema is StandardSchemaV1}
 */
export const isStandard = (schema) => "~standard" in Object(schema);

/**
 * Converts the schema of an output or a state to JSON Schema, which is all that the validator reads.
 * @param {StandardSchemaV1} schema
 * @param {string} key the schema's key in the task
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
    return (await import("zod-to-json-schema")).zodToJsonSchema(zodSchema, ZOD_3_OPTIONS);
  } catch (cause) {
    const { message } = /** @type {Error} */ (cause);
    throw usageError(`task: ${key}: errand needs it as JSON Schema, but ${message}.`, { cause });
  }
}

/**
 * Passes an accepted value through the program's schema, which applies its defaults and transforms.
 * @template {{ id: string | null, status: string, value?: unknown }} Result
 * @param {import("./calls.ts").Unparsed<Result>} unparsed
 * @param {StandardSchemaV1 | undefined} schema
 * @returns {Promise<Result>}
 */
export async function withParsedValue({ result, eachRecord, isBase64 }, schema) {
  const { id, status, value } = result;
  if (isBase64) return { ...result, value: Buffer.from(String(value), "base64") };
  // With `rows` the schema describes an answer, and parsing would drop the input's columns.
  if (status !== "accepted" || !schema || ("rows" in result && result.rows)) return result;
  const parsed =
    eachRecord && Array.isArray(value)
      ? Promise.all(value.map((record) => parse(schema, record, id)))
      : parse(schema, value, id);
  return { ...result, value: await parsed };
}

/**
 * @param {StandardSchemaV1} schema
 * @param {unknown} value
 * @param {string | null} run
 * @returns {Promise<unknown>}
 */
async function parse(schema, value, run) {
  const parsed = await schema["~standard"].validate(value);
  if (!parsed.issues) return parsed.value;
  const problems = parsed.issues.slice(0, PROBLEMS_SHOWN).map(({ path = [], message }) => {
    const at = path.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
    return at ? `${at}: ${message}` : message;
  });
  throw usageError(
    `Run ${run} was accepted, but output.schema has a rule that JSON Schema cannot say, so the validator did not see ` +
      `it, and the output breaks it (${problems.join("; ")}). Put that rule in a \`script\` check too. ` +
      `get("${run}") gives the output as it is.`,
  );
}
