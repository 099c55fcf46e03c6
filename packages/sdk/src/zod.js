// Where the JSON Schema that zod gives says more or less than zod holds a value to, these bring the two together.
import { patternOf } from "./patterns.js";

/**
 * @typedef {{ format?: string, minLength?: number, pattern?: string, allOf?: Json[] }} Json
 * @typedef {{ kind?: string, check?: string, format?: string, pattern?: RegExp, regex?: RegExp, protocol?: RegExp, tx?: unknown }} Check
 * @typedef {Check & { type: string, coerce?: boolean, checks?: { _zod: { def: Check } }[] }} Definition
 */

const NOT_IN_JSON = ["bigint", "date", "file", "map", "set", "symbol"];

/** zod would also refuse `z.coerce.date()`, which is as good as any other way to read a date from JSON. */
export const ZOD_OPTIONS = /** @type {const} */ ({
  io: "input",
  unrepresentable: "any",
  /** @param {{ zodSchema: { _zod: { def: object } }, jsonSchema: object }} context */
  override({ zodSchema, jsonSchema }) {
    const definition = /** @type {Definition} */ (zodSchema._zod.def);
    const { type, coerce, checks = [] } = definition;
    if (NOT_IN_JSON.includes(type) && !coerce) throw new Error(`no file holds a ${type}. Use z.coerce, or transform()`);
    if (type === "date") Object.assign(jsonSchema, { format: "javascript-date" });
    if (type === "string") fitText(jsonSchema, [definition, ...checks.map(({ _zod }) => _zod.def)]);
  },
});

export const ZOD_3_OPTIONS = /** @type {const} */ ({
  pipeStrategy: "input",
  removeAdditionalStrategy: "strict",
  /**
   * @template {object | undefined} Schema
   * @param {Schema} jsonSchema
   * @param {object} definition
   */
  postProcess(jsonSchema, definition) {
    const { typeName, checks = [] } = /** @type {{ typeName?: string, checks?: Check[] }} */ (definition);
    if (jsonSchema && typeName === "ZodString") fitText(jsonSchema, checks);
    return jsonSchema;
  },
});

/**
 * zod may bring one schema here twice, by way of a copy of it.
 * @param {Json} json
 * @param {Check[]} checks
 */
function fitText(json, checks) {
  const regexes = checks.flatMap(({ pattern, regex }) => pattern ?? regex ?? []);
  for (const part of [json, ...(json.allOf ?? [])]) {
    const regex = regexes.find(({ source }) => source === part.pattern);
    if (regex) part.pattern = patternOf(regex);
  }
  /** @param {string} pattern */
  const demand = (pattern) => {
    json.allOf = [...(json.allOf ?? []).filter((part) => part.pattern !== pattern), { pattern }];
  };

  if (json.format === "uri" && checks.some(({ kind, format = kind }) => format === "url"))
    json.format = "javascript-url";
  for (const { protocol } of checks) {
    const [, schemes] = protocol?.source.match(/^\^([\w?]+|\([\w?:|]+\))\$$/) ?? [];
    if (schemes) demand(`^${schemes}:`);
  }

  const { minLength = 0 } = json;
  const trim = checks.findIndex(({ kind, tx }) => kind === "trim" || String(tx).includes(".trim()"));
  const isMeasuredAfter =
    trim >= 0 && checks.slice(trim).some(({ kind, check = kind }) => /^(min|length)/.test(`${check}`));
  if (isMeasuredAfter && minLength > 0)
    demand(minLength > 1 ? String.raw`\S[\s\S]{${minLength - 2},}\S` : String.raw`\S`);
}
