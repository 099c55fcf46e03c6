import type { ToolCall } from "@errand/protocol";
import { joinArguments, restates } from "../fragments.ts";
import { asArguments, asObject, asObjects, asText, isObject, type Json, parseObject } from "../json.ts";
import type { Part } from "../native.ts";

interface OpenCall {
  call: ToolCall;
  fragments: string[];
  extra: Json;
  /** This call opened at the index of the previous call, with the same name and no id of its own. */
  mayRestate: boolean;
}

/** An assistant message, gathered from deltas. A whole message is read as a single delta. */
export class Message {
  refusal = "";
  #text = "";
  readonly #extra: Json = {};
  readonly #details: Json[] = [];
  readonly #calls: OpenCall[] = [];
  readonly #callAt = new Map<unknown, OpenCall>();

  /** Returns the output that the delta carried. */
  add(delta: Json): string {
    const chunks = asObjects(delta.content);
    const text = asText(delta.content) + chunks.map((chunk) => asText(chunk.text)).join("");
    const thinking = chunks.flatMap((chunk) => asObjects(chunk.thinking)).map((chunk) => asText(chunk.text));
    this.#text += text;
    this.refusal += asText(delta.refusal);
    if (isObject(delta.extra_content)) this.#extra.extra_content = delta.extra_content;

    const calls = asObjects(delta.tool_calls);
    if (calls.length === 0) calls.push({ index: "legacy", function: delta.function_call });
    const fragments = calls.map((fragment) => this.#addCall(fragment));
    return [text, asText(delta.refusal), ...thinking, this.#addReasoning(delta), ...fragments].join("");
  }

  get text(): string {
    return this.#text;
  }

  parts(): Part[] {
    const { reasoning, ...extra } = this.#extra;
    // `reasoning` only repeats the text of the details, or of `reasoning_content`.
    if (this.#details.length > 0) extra.reasoning_details = this.#details;
    else if (reasoning && !extra.reasoning_content) extra.reasoning = reasoning;
    return [{ text: this.#text, extra }, ...this.#distinctCalls()];
  }

  /** A call that was sent again, as `{}` and then in full or twice in full, must run only once. */
  #distinctCalls(): Part[] {
    const calls: { call: ToolCall; extra: Json }[] = [];
    const latest = new Map<string, (typeof calls)[number]>();
    for (const { call, fragments, extra, mayRestate } of this.#calls) {
      const written = joinArguments(fragments);
      const earlier = mayRestate ? latest.get(call.id) : undefined;
      if (earlier && restates(earlier.call.arguments, written)) {
        earlier.call.arguments = written;
        Object.assign(earlier.extra, extra);
        continue;
      }
      const part = { call: { ...call, arguments: written }, extra };
      calls.push(part);
      latest.set(call.id, part);
    }
    return calls;
  }

  #addReasoning(delta: Json): string {
    for (const field of ["reasoning_content", "reasoning"]) {
      if (typeof delta[field] === "string") this.#extra[field] = asText(this.#extra[field]) + delta[field];
    }
    const details = asObjects(delta.reasoning_details).map((detail) => this.#addDetail(detail));
    return asText(delta.reasoning_content) || asText(delta.reasoning) || details.join("");
  }

  /** A signature holds only for its block as a whole, so the block's pieces are joined again. */
  #addDetail(detail: Json): string {
    const field = detail.type === "reasoning.summary" ? "summary" : "text";
    const fragment = asText(detail[field]);
    const last = this.#details.at(-1);
    const sameBlock = last && last.type === detail.type && last.index === detail.index;
    if (!sameBlock || detail.data || (last.signature && fragment)) this.#details.push(detail);
    else {
      const stated = Object.entries(detail).filter(([, value]) => value);
      Object.assign(last, Object.fromEntries(stated), { [field]: asText(last[field]) + fragment });
    }
    return fragment + asText(detail.data);
  }

  #addCall(fragment: Json): string {
    const { name, arguments: text } = asObject(fragment.function);
    const piece = { id: asText(fragment.id), name: asText(name), arguments: asArguments(text) };
    const index = fragment.index ?? undefined;
    let open = index === undefined ? this.#calls.at(-1) : this.#callAt.get(index);
    if (!open || startsAnother(open.call, piece, index !== undefined)) {
      if (!(piece.id || piece.name || piece.arguments)) return "";
      const sharedId = open?.call.name === piece.name && [open.call.id, ""].includes(piece.id) ? open.call.id : "";
      open = { call: { id: sharedId, name: "", arguments: "" }, fragments: [], extra: {}, mayRestate: sharedId !== "" };
      this.#calls.push(open);
      this.#callAt.set(index, open);
    }
    const named = open.call.name ? "" : piece.name;
    open.call.id ||= piece.id;
    open.call.name += named;
    open.call.arguments += piece.arguments;
    open.fragments.push(piece.arguments);
    if (isObject(fragment.extra_content)) open.extra.extra_content = fragment.extra_content;
    return named + piece.arguments;
  }
}

/** Some servers give every call the same index, or none. Others repeat the id and the name in every fragment. */
function startsAnother(open: ToolCall, piece: ToolCall, indexed: boolean): boolean {
  if (!piece.name || !open.name) return false;
  if (piece.name !== open.name || (piece.id && open.id && piece.id !== open.id)) return true;
  const mayOpen = piece.arguments.startsWith("{") || (!indexed && piece.arguments === "");
  return mayOpen && open.arguments.endsWith("}") && parseObject(open.arguments) !== undefined;
}
