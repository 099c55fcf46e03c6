import { hash } from "node:crypto";

const LEGAL = /^[\w-]{1,64}$/;

/** The text of a message's content, which is a string or a list of parts. */
export const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");

/** Two fragments, so that a client has to join them. */
export const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].filter(Boolean);

/**
 * The first rule, of those that all three APIs share, that a request breaks. Each API reads its body as a flat list
 * of entries, whose `kind` is user, assistant, call or result.
 */
export function brokenRule(body, { cap, tools, entries }) {
  const sampling = ["temperature", "top_p", "top_k"].find((name) => name in body);
  if (sampling) return `${sampling} is not supported`;
  if (body.tool_choice && body.tool_choice !== "auto" && body.tool_choice.type !== "auto")
    return "tool_choice is forced";
  if (body.stream !== true) return "stream must be true";
  if (!(cap > 0)) return "the output cap is missing";
  if (!isWellFormed(body)) return "a string holds half of a surrogate pair";
  if (body.tools?.length === 0) return "tools is empty";
  if (!tools.every((name) => LEGAL.test(name)) || new Set(tools).size < tools.length) return "a tool's name is illegal";
  if (entries.length === 0) return "there are no messages";
  if (entries.some(({ kind, text }) => (kind === "user" || kind === "assistant") && text?.trim() === "")) {
    return "a text is blank";
  }
  return brokenCall(entries.filter(({ kind }) => kind === "call")) ?? brokenPairing(entries);
}

function brokenCall(calls) {
  if (new Set(calls.map(({ id }) => id)).size < calls.length) return "a call's id is repeated";
  for (const call of calls) {
    if (!LEGAL.test(call.id ?? "")) return `the id "${call.id}" is illegal`;
    if (!LEGAL.test(call.name ?? "")) return `the name "${call.name}" is illegal`;
    if (!isJsonObject(call.arguments)) return `the arguments of ${call.id} are not a JSON object`;
  }
}

function brokenPairing(entries) {
  const open = new Set();
  let answering = false;
  for (const { kind, id } of [...entries, { kind: "user" }]) {
    if (kind === "result" && !open.delete(id)) return `the result for ${id} has no call`;
    if (open.size > 0 && (kind === "user" || (answering && kind !== "result"))) return `${[...open][0]} has no result`;
    if (kind === "call") open.add(id);
    answering = kind === "result";
  }
}

function isJsonObject(text) {
  try {
    return text.trimStart().startsWith("{") && isWellFormed(JSON.parse(text));
  } catch {
    return false;
  }
}

function isWellFormed(value) {
  if (typeof value === "string") return value.isWellFormed();
  return Object.entries(value ?? {}).every(([key, inner]) => key.isWellFormed() && isWellFormed(inner));
}

export const signatureOf = ({ system, tools, entries }) =>
  `signed-${hash("sha1", JSON.stringify([system, tools, entries]))}`;

export function brokenSignature({ entries, ...rest }) {
  const isBroken = ({ signature }, index) =>
    signature?.startsWith("signed-") && signature !== signatureOf({ ...rest, entries: entries.slice(0, index) });
  if (entries.some(isBroken)) return "reasoning is signed over other messages than those before it";
}
