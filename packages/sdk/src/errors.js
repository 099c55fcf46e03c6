/**
 * @param {string} message
 * @param {ErrorOptions} [options]
 * @returns {Error}
 */
export const usageError = (message, options) => Object.assign(new Error(message, options), { code: "ERRAND_USAGE" });

/**
 * @param {string} message
 * @returns {Error}
 */
export const connectionError = (message) => Object.assign(new Error(message), { code: "ERRAND_CONNECTION" });

/**
 * Refuses an unknown option. If a misspelt option were dropped, a run would go ahead without its id or its limit.
 * @template {object} Options
 * @param {string} method
 * @param {Options} options
 * @param {string[]} known
 * @returns {Options}
 */
export function checked(method, options, known) {
  const takes = `${method}() takes the options { ${known.join(", ")} }`;
  if (typeof options !== "object" || options === null) throw usageError(`${takes}, not ${JSON.stringify(options)}.`);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) throw usageError(`${takes}, and "${unknown}" is none of them.`);
  return options;
}
