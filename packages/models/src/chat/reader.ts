import type { Charge, Failure, Model } from "@errand/protocol";
import { BAD_CALL, providerFailure, refusal, TRUNCATED, unfinished, WINDOW_FULL } from "../failures.ts";
import { asObject, asObjects, asText, isObject, type Json } from "../json.ts";
import { replyOf } from "../native.ts";
import type { Reader } from "../reader.ts";
import { openaiCharge } from "../usage.ts";
import { Message } from "./message.ts";

export class ChatReader implements Reader {
  ended = false;
  readonly #model: Model;
  readonly #message = new Message();
  #hasChoice = false;
  /** Undefined until a chunk names a reason. Some servers name the empty string. */
  #finish: string | undefined;
  #usage: Json | undefined;
  #usageIsFinal = false;
  #tier: unknown;
  #error: unknown;

  constructor(model: Model) {
    this.#model = model;
  }

  event(chunk: Json): string {
    const choice = asObjects(chunk.choices)[0];
    this.#hasChoice ||= choice !== undefined;
    if (typeof choice?.finish_reason === "string") this.#finish = choice.finish_reason || this.#finish || "";
    this.#tier = chunk.service_tier ?? this.#tier;
    this.#error = chunk.error || choice?.error || (chunk.object === "error" && chunk);
    if (this.#error) this.ended = true;

    const usage = chunk.usage ?? choice?.usage ?? asObject(chunk.x_groq).usage;
    if (isObject(usage)) {
      this.#usage = { ...this.#usage, ...usage };
      // Before the end, usage is only a running count.
      this.#usageIsFinal = Boolean(this.#finish || this.#error);
    }
    return this.#message.add(asObject(choice?.delta));
  }

  text(): string {
    return this.#message.text;
  }

  done(): void {
    this.ended = true;
    this.#usageIsFinal = true;
  }

  body(completion: Json): void {
    this.event(completion);
    const message = asObject(asObjects(completion.choices)[0]?.message);
    const calls = asObjects(message.tool_calls).map((call, index) => ({ ...call, index }));
    this.#message.add({ ...message, tool_calls: calls });
    this.#finish ??= "";
    this.done();
  }

  result(): ReturnType<Reader["result"]> {
    // OpenRouter follows a truncated reply with an error that only repeats that it was truncated.
    if (this.#finish === "length") return { failure: TRUNCATED };
    if (this.#error) return { failure: providerFailure(this.#model, { error: this.#error }) };
    // A proxy may close a broken stream with `[DONE]`, so that alone is not enough.
    const closed = this.ended && this.#hasChoice && (this.#finish !== undefined || this.#usage !== undefined);
    if (!this.#finish && !closed) return undefined;
    const failure = this.#message.refusal ? refusal(this.#message.refusal) : failureOf(asText(this.#finish));
    return failure ? { failure } : { reply: replyOf("openai-compatible", this.#message.parts()) };
  }

  charge(): Charge {
    return this.#usageIsFinal ? openaiCharge(this.#model, asObject(this.#usage), this.#tier) : "unknown";
  }
}

/** Servers have many words for an ordinary end, so only the bad ends are listed. */
function failureOf(finish: string): Failure | undefined {
  if (/^max_tokens$/i.test(finish)) return TRUNCATED;
  if (/^model_(length|context_window_exceeded)$/.test(finish)) return WINDOW_FULL;
  if (/^(content_filter|refusal|safety)/i.test(finish)) return refusal("its content filter stopped the reply.");
  if (/malformed_function_call/i.test(finish)) return BAD_CALL;
  if (/error$|^(abort|cancel|insufficient_system_resource)/.test(finish)) return unfinished(finish);
  return undefined;
}
