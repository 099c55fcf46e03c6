// zod's conversion to JSON Schema loses some rules and changes others. These options correct the conversion, so that the
// validator accepts what zod accepts.
import { patternOf } from "./patterns.js";

/**
 * @typedef {{ format?: string, minLength?: number, pattern?: string, allOf?: Json[] }} Json
 * @typedef {{ kind?: string, check?: string, format?: string, pattern?: RegExp, regex?: RegExp, protocol?: RegExp, tx?: (text: string) => unknown }} Check
 * @typedef {Check & { type: string, coerce?: boolean, checks?: { _zod: { def: Check } }[] }} Definition
 */

const NOT_IN_JSON = ["bigint", "date", "file", "map", "set", "symbol"];

/** `override` refuses the types that JSON lacks. zod's own refusal would also cover `z.coerce.date()`, which works. */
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
 * Corrects the JSON Schema of a string. zod may pass the same schema twice, so a second call must change nothing.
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
  const trim = checks.findIndex(trims);
  const isMeasuredAfter =
    trim >= 0 && checks.slice(trim).some(({ kind, check = kind }) => /^(min|length)/.test(`${check}`));
  if (isMeasuredAfter && minLength > 0)
    demand(minLength > 1 ? String.raw`\S[\s\S]{${minLength - 2},}\S` : String.raw`\S`);
}

/**
 * zod 3 names its trim. zod 4 keeps only a function that rewrites the text, so that function is tried on samples.
 * @param {Check} check
 * @returns {boolean}
 */
function trims({ kind, tx }) {
  try {
    return kind === "trim" || (tx?.(" 1 ") === "1" && tx(" ") === "");
  } catch {
    return false;
  }
}
