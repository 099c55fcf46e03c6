// A pattern in JSON Schema has no flags, and is always read in Unicode mode. A program's regular expression may differ
// in both ways, so its flags are written into the pattern, and its characters are escaped as Unicode mode demands.
import { parseRegExpLiteral } from "@eslint-community/regexpp";

/** @import { AST } from "@eslint-community/regexpp" */

/** The letters that have two cases in Latin, Greek, Cyrillic and Armenian. */
const LETTERS = Array.from({ length: 0x590 }, (_, code) => String.fromCharCode(code)).filter(
  (letter) => letter.toLowerCase() !== letter.toUpperCase(),
);
const SPECIAL = { inClass: "\\]^-/", outside: "\\^$.*+?()[]{}|/" };

/**
 * The pattern that matches the same texts as a regular expression.
 * @param {RegExp} regex
 * @returns {string}
 */
export function patternOf(regex) {
  if (!/[ims]/.test(regex.flags) && (regex.unicode || readsAlikeInUnicodeMode(regex.source))) return regex.source;

  /** @type {(node: AST.Node) => string} */
  function rewrite(node) {
    if (regex.dotAll && node.type === "CharacterSet" && node.kind === "any") return String.raw`[\s\S]`;
    if (regex.multiline && node.type === "Assertion" && node.kind === "start") return "(?<!.)";
    if (regex.multiline && node.type === "Assertion" && node.kind === "end") return "(?!.)";
    const text = node.type === "Character" ? escaped(node) : replaceChildren(node, rewrite);
    const matchesOneCharacter = node.type.startsWith("Character") && !isInClass(node);
    return regex.ignoreCase && matchesOneCharacter ? inEitherCase(text, regex.unicode ? "u" : "") : text;
  }
  return rewrite(parseRegExpLiteral(regex).pattern);
}

/** @param {string} source */
function readsAlikeInUnicodeMode(source) {
  // Outside Unicode mode, \p{L} and \u{41} stand for plain letters.
  if (/\\[pu]\{/i.test(source)) return false;
  try {
    return Boolean(new RegExp(source, "u"));
  } catch {
    return false;
  }
}

/** @param {AST.Node} node */
const isInClass = ({ parent }) => parent?.type === "CharacterClass" || parent?.type === "CharacterClassRange";

/**
 * Unicode mode refuses a backslash before an ordinary character, and demands one before a special character.
 * @param {AST.Character} node
 */
function escaped(node) {
  const character = String.fromCodePoint(node.value);
  const isCode = node.raw !== character && node.raw !== `\\${character}`;
  if (isCode) return node.raw;
  return SPECIAL[isInClass(node) ? "inClass" : "outside"].includes(character) ? `\\${character}` : character;
}

/**
 * @param {AST.Node} node
 * @param {(child: AST.Node) => string} replace
 */
function replaceChildren(node, replace) {
  const { alternatives, elements, element, min, max } = Object(node);
  /** @type {AST.Node[]} */
  const children = alternatives ?? elements ?? (element ? [element] : min ? [min, max] : []);
  return children.reduceRight(
    (text, child) => text.slice(0, child.start - node.start) + replace(child) + text.slice(child.end - node.start),
    node.raw,
  );
}

/**
 * Asks the engine itself which letters the flag `i` makes a difference for.
 * @param {string} text a character or a class
 * @param {string} flags
 */
function inEitherCase(text, flags) {
  const [exact, loose] = [new RegExp(text, flags), new RegExp(text, `${flags}i`)];
  const others = LETTERS.filter((letter) => exact.test(letter) !== loose.test(letter)).join("");
  if (!others) return text;
  if (text.startsWith("[^")) return `(?:(?![${others}])${text})`;
  return text.startsWith("[") ? `(?:${text}|[${others}])` : `[${text}${others}]`;
}
