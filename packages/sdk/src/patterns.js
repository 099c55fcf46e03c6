// A pattern in JSON Schema has no flags, and is read in Unicode mode.

const ESCAPE = String.raw`\\(?:u\{\w+\}|[pP]\{.*?\}|k<.*?>|u\w{4}|x\w\w|c\w|[^])`;
/** An escape, a class, the opening of a named group, a count, or one character. */
const TOKEN = new RegExp(String.raw`${ESCAPE}|\[(?:\\[^]|[^\]\\])*\]|\(\?<[^=!].*?>|\{\d+,?\d*\}|[^]`, "gu");
const NEEDLESS_ESCAPE = /^\\[^\dA-Za-z^$\\.*+?()[\]{}|/]$/u;
/** Latin, Greek, Cyrillic and Armenian. */
const LETTERS = Array.from({ length: 0x590 }, (_, code) => String.fromCharCode(code)).filter(
  (letter) => letter.toLowerCase() !== letter.toUpperCase(),
);

/**
 * The pattern that matches what a regular expression does.
 * @param {RegExp} regex
 * @returns {string}
 */
export function patternOf({ source, flags }) {
  const isUnicode = /[uv]/.test(flags);
  return source.replace(TOKEN, (written) => {
    if (written === "." && flags.includes("s")) return String.raw`[\s\S]`;
    if (written === "^" && flags.includes("m")) return "(?<!.)";
    if (written === "$" && flags.includes("m")) return "(?!.)";
    const token = isUnicode ? written : strict(written);
    return flags.includes("i") ? inEitherCase(token, isUnicode ? "u" : "") : token;
  });
}

/**
 * Unicode mode refuses a needless escape, a bare bracket, and `[\w-.]`.
 * @param {string} token
 * @returns {string}
 */
function strict(token) {
  if (/^[\]{}]$/.test(token)) return `\\${token}`;
  if (!token.startsWith("[")) return NEEDLESS_ESCAPE.test(token) ? token.slice(1) : token;
  return token.replace(/\\[dsw]-(?!\]$)|-(?=\\[dsw])|\\./gi, (part) => {
    if (part === "\\-") return part;
    return NEEDLESS_ESCAPE.test(part) ? part.slice(1) : part.replace("-", "\\-");
  });
}

/**
 * @param {string} token
 * @param {string} mode
 * @returns {string}
 */
function inEitherCase(token, mode) {
  if (!/^(\[|\\[uxp]|\p{L})/u.test(token)) return token;
  const [exact, loose] = [new RegExp(token, mode), new RegExp(token, `${mode}i`)];
  const others = LETTERS.filter((letter) => exact.test(letter) !== loose.test(letter)).join("");
  if (!others) return token;
  if (token.startsWith("[^")) return `(?:(?![${others}])${token})`;
  return token.startsWith("[") ? `(?:${token}|[${others}])` : `[${token}${others}]`;
}
