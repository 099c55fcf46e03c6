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
    return (await import("zod-to-json-schema")).zodToJsonSchema(zodSchema, ZOD_3_OPTIONS);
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
    `Run ${run} was accepted, but output.schema has a rule that JSON Schema cannot say, so the validator did not see ` +
      `it, and the output breaks it (${problems.join("; ")}). Put that rule in a \`script\` check too. ` +
      `get("${run}") gives the output as it is.`,
  );
}
