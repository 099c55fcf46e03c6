import {
  type ModelRequest,
  nestsPast,
  type Provider,
  type ToolCall,
  type ToolResult,
  type Turn,
} from "@errand/protocol";
import { isBlank, parseObject, wellFormed } from "./json.ts";
import { type Part, partsOf, unsigned } from "./native.ts";

export interface InlineImage {
  mediaType: string;
  base64: string;
}
export type Answer = Omit<ToolResult, "images"> & { id: string; images: InlineImage[] };
export type LegalTurn = Pick<Turn, "marked"> &
  ({ role: "user"; text: string } | { role: "assistant"; parts: Part[]; answers: Answer[] });

export const dataUrl = ({ mediaType, base64 }: InlineImage): string => `data:${mediaType};base64,${base64}`;

const LEGAL_ID = /^[\w-]{1,64}$/;
const NAME_LENGTH_MAX = 64;
const ARGUMENT_DEPTH_MAX = 64;
const NOTHING = "(empty)";
const NO_RESULT: ToolResult = { text: "This call was not run.", isError: true };

/**
 * The turns in a form that every API accepts, whatever the model wrote. A turn's form depends only on the turns
 * before it, so a longer history starts with the shorter one and the provider's cache still applies.
 */
export function legalHistory(provider: Provider, { turns, base64 }: ModelRequest): LegalTurn[] {
  const legalId = uniqueIds();
  const history: LegalTurn[] = [];
  for (const turn of turns) {
    const { footer, marked } = turn;
    const ending = (text: string): string => (footer ? `${text}\n\n${footer}` : text);
    if (turn.role === "user") {
      if (!isBlank(ending(turn.text))) history.push({ role: "user", text: ending(turn.text), marked });
      else if (needsUser(history.at(-1))) history.push({ role: "user", text: NOTHING });
      continue;
    }
    const { reply, results } = turn;
    const calls = reply.calls.map((call) => legalCall(call, legalId(call.id)));
    const whole = partsOf(provider, { ...reply, calls });
    const parts = turn.displaced ? unsigned(whole) : whole;
    const resumes = reply.paused && parts.some((part) => "opaque" in part);
    const answers = calls.map(({ id }, i) => answer(id, results[i] ?? NO_RESULT, base64));
    const last = answers.at(-1);
    if (last || resumes || !isBlank(reply.text)) history.push({ role: "assistant", parts, answers, marked });
    if (last) last.text = memoized(endings, turn, () => ending(last.text));
    else if (footer) history.push({ role: "user", text: footer });
  }
  return history;
}

function needsUser(last: LegalTurn | undefined): boolean {
  return !last || (last.role === "assistant" && last.answers.length === 0);
}

function answer(id: string, { text, isError, images = [] }: ToolResult, base64: ModelRequest["base64"]): Answer {
  const inline = images.map(({ file, mediaType }) => ({ mediaType, base64: base64?.get(file.hash) ?? "" }));
  return { id, text: isBlank(text) ? NOTHING : text, isError, images: inline };
}

function uniqueIds(): (wanted: string) => string {
  const used = new Set<string>();
  let made = 0;
  return (wanted) => {
    let id = wanted;
    // Nine letters and digits, the only form that Mistral takes.
    while (!LEGAL_ID.test(id) || used.has(id)) id = `call${String(++made).padStart(5, "0")}`;
    used.add(id);
    return id;
  };
}

/**
 * Every request holds every earlier turn, and turns never change. So each call's arguments are parsed only once. Each
 * result is joined to its footer only once too, so the serializer finds the same string and need not read it.
 */
const mended = new WeakMap<ToolCall, string>();
const endings = new WeakMap<Turn, string>();

function memoized<Key extends object>(cache: WeakMap<Key, string>, key: Key, make: () => string): string {
  let text = cache.get(key);
  if (text === undefined) {
    text = make();
    cache.set(key, text);
  }
  return text;
}

function legalCall(call: ToolCall, id: string): ToolCall {
  const name = call.name.slice(0, NAME_LENGTH_MAX).replace(/[^\w-]/g, "_") || "unnamed";
  return { id, name, arguments: memoized(mended, call, () => legalArguments(call.arguments)) };
}

function legalArguments(text: string): string {
  const parsed = parseObject(text);
  if (!parsed || nestsPast(parsed, ARGUMENT_DEPTH_MAX)) return "{}";
  // An escape can hide half of a surrogate pair from the check on the whole request.
  return /\\ud[89a-f]/i.test(text) ? JSON.stringify(wellFormed(parsed)) : text;
}
