import type { Charge, Failure, Model } from "@errand/protocol";
import { providerFailure, refusal, TRUNCATED, unfinished } from "../failures.ts";
import { joinArguments } from "../fragments.ts";
import { asArguments, asObject, asObjects, asText, type Json } from "../json.ts";
import { type Part, replyOf } from "../native.ts";
import type { Reader } from "../reader.ts";
import { openaiCharge } from "../usage.ts";

const TERMINAL = /^response\.(completed|incomplete|failed|cancelled)$/;

export class ResponsesReader implements Reader {
  readonly #model: Model;
  readonly #items: Json[] = [];
  #response: Json | undefined;
  #text = "";
  #error: Json | undefined;

  constructor(model: Model) {
    this.#model = model;
  }

  get ended(): boolean {
    return this.#response !== undefined;
  }

  event(event: Json): string {
    const type = asText(event.type);
    const status = TERMINAL.exec(type)?.[1];
    if (status) this.#response = { status, ...asObject(event.response) };
    // An error is not the end: the failed response that follows it may carry the usage.
    else if (type === "error" || event.error) this.#error = event;
    else if (type === "response.output_item.done") {
      // Only this event has the whole of encrypted reasoning. Some servers send no fragments, so the event counts as
      // output.
      this.#items.push(asObject(event.item));
      return type;
    }
    if (type === "response.output_text.delta") this.#text += asText(event.delta);
    return asText(event.delta);
  }

  text(): string {
    return this.#text;
  }

  body(response: Json): void {
    this.#response = response;
  }

  result(): ReturnType<Reader["result"]> {
    const response = this.#response;
    const error = this.#error ?? response?.error;
    if (error) return { failure: providerFailure(this.#model, error) };
    if (!response) return undefined;
    const listed = asObjects(response.output);
    const items = this.#items.length >= listed.length ? this.#items : listed;
    const failure = failureOf(response, items);
    return failure ? { failure } : { reply: replyOf("openai", items.map(partOf)) };
  }

  charge(): Charge {
    return openaiCharge(this.#model, asObject(this.#response?.usage), this.#response?.service_tier);
  }
}

function failureOf(response: Json, items: Json[]): Failure | undefined {
  const reason = asText(asObject(response.incomplete_details).reason);
  const refused = items.flatMap((item) => asObjects(item.content)).find(({ type }) => type === "refusal");
  if (refused) return refusal(asText(refused.refusal));
  if (reason === "content_filter") return refusal("its content filter stopped the reply.");
  if (reason === "max_output_tokens") return TRUNCATED;
  if (response.status !== "completed") return unfinished(reason || asText(response.status));
  return items.some(({ status }) => status === "incomplete") ? TRUNCATED : undefined;
}

function partOf(item: Json): Part {
  const extra = Object.fromEntries(["id", "phase"].filter((field) => item[field]).map((field) => [field, item[field]]));
  if (item.type === "function_call") {
    const written = joinArguments([asArguments(item.arguments)]);
    return { call: { id: asText(item.call_id), name: asText(item.name), arguments: written }, extra };
  }
  if (item.type !== "message") return { opaque: item };
  const texts = asObjects(item.content).map(({ text }) => asText(text));
  return { text: texts.join(""), extra };
}
