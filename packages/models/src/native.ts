import { Provider, type Reply, type ToolCall } from "@errand/protocol";
import { z } from "zod";
import { asObjects, asText, isBlank, type Json } from "./json.ts";

/** One piece of a reply, in the provider's order. `extra` and `opaque` go back to the provider untouched. */
export type Part = { text: string; extra?: Json } | { call: ToolCall; extra?: Json } | { opaque: Json };

const Fields = z.record(z.string(), z.unknown());

/**
 * The parts as they are journalled. A text is stored as its length and a call as its position, so that neither is
 * stored twice.
 */
const Native = z.object({
  provider: Provider,
  parts: z.array(
    z.union([
      z.object({ text: z.int(), extra: Fields.optional() }),
      z.object({ call: z.int(), extra: Fields.optional() }),
      z.object({ opaque: Fields }),
    ]),
  ),
});
type Native = z.infer<typeof Native>;

export function replyOf(provider: Provider, parts: Part[]): Reply {
  const reply: Reply = { text: "", calls: [] };
  const packed: Native["parts"] = [];
  for (const part of parts) {
    if ("opaque" in part) {
      packed.push(part);
      continue;
    }
    const extra = Object.keys(part.extra ?? {}).length > 0 && { extra: part.extra };
    if ("text" in part) {
      packed.push({ text: part.text.length, ...extra });
      reply.text += part.text;
    } else {
      packed.push({ call: reply.calls.length, ...extra });
      // A call to a tool that takes nothing often comes with no arguments at all.
      reply.calls.push(isBlank(part.call.arguments) ? { ...part.call, arguments: "{}" } : part.call);
    }
  }
  const plain = packed.every((part, i) => !("extra" in part) && ("call" in part || ("text" in part && i === 0)));
  return plain ? reply : { ...reply, native: { provider, parts: packed } };
}

/** The inverse of `replyOf`. Another provider's `native`, or one that no longer fits its reply, is ignored. */
export function partsOf(provider: Provider, { text, calls, native }: Reply): Part[] {
  const plain: Part[] = [{ text }, ...calls.map((call) => ({ call }))];
  const packed = native === undefined ? undefined : Native.safeParse(native).data;
  if (packed?.provider !== provider) return plain;

  const parts: Part[] = [];
  let characters = 0;
  let callCount = 0;
  for (const part of packed.parts) {
    if ("opaque" in part) parts.push(part);
    else if ("text" in part) {
      parts.push({ ...part, text: text.slice(characters, characters + part.text) });
      characters += part.text;
    } else {
      const call = calls[callCount++];
      if (call) parts.push({ ...part, call });
    }
  }
  return characters === text.length && callCount === calls.length ? parts : plain;
}

/**
 * Removes a reply's signed reasoning, whose signature covers the earlier turns, and the ids that tie items to that
 * reasoning. Gemini's signatures stay, because each covers only its own call, and the call is refused without it.
 */
export function unsigned(parts: Part[]): Part[] {
  return parts.flatMap((part) => {
    if ("opaque" in part) return [];
    const { id: _, reasoning_details: details, ...extra } = part.extra ?? {};
    const kept = asObjects(details).filter(({ format }) => asText(format).startsWith("google"));
    return { ...part, extra: kept.length > 0 ? { ...extra, reasoning_details: kept } : extra };
  });
}

/**
 * A reply as a context policy rewrote it, with what a Chat Completions server needs back of the original. Gemini signs
 * only the first of a reply's calls, so what a call carried stays with its position.
 */
export function rewritten(original: Reply | undefined, { text, calls }: Reply): Reply {
  const provider = "openai-compatible";
  if (!original || Native.safeParse(original.native).data?.provider !== provider) return { text, calls };
  const parts = unsigned(partsOf(provider, original));
  const made = parts.filter((part) => "call" in part);
  return replyOf(provider, [
    { ...parts.find((part) => "text" in part), text },
    ...calls.map((call, index) => ({ ...made[index], call: { ...call, id: made[index]?.call.id ?? call.id } })),
  ]);
}
