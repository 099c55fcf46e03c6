import type { Charge, Failure, Model } from "@errand/protocol";
import { BAD_CALL, providerFailure, refusal, TRUNCATED, unfinished, WINDOW_FULL } from "../failures.ts";
import { joinArguments } from "../fragments.ts";
import { asArguments, asObject, asObjects, asText, type Json, parseObject } from "../json.ts";
import { type Part, replyOf } from "../native.ts";
import type { Reader } from "../reader.ts";
import { anthropicCharge } from "../usage.ts";

/** A refusal that comes before any output is free, unless it is for one of these. */
const BILLED_REFUSALS = new Set(["bio", "frontier_llm", "reasoning_extraction"]);

export class AnthropicReader implements Reader {
  ended = false;
  readonly #model: Model;
  /** `input` gathers a call's arguments as the model wrote them. */
  readonly #blocks = new Map<unknown, { block: Json; input: string[] }>();
  readonly #usage: Json = {};
  #usageIsFinal = false;
  #stop: Json = {};
  #error: Json | undefined;

  constructor(model: Model) {
    this.#model = model;
  }

  event(event: Json): string {
    if (event.type === "error" || event.error) this.#error = event;
    this.ended = event.type === "message_stop" || this.#error !== undefined;
    switch (event.type) {
      case "message_start":
        this.#addUsage(asObject(event.message).usage);
        return "";
      case "content_block_start":
        this.#blocks.set(event.index, { block: asObject(event.content_block), input: [] });
        return "";
      case "content_block_delta":
        return this.#extend(event.index, asObject(event.delta));
      case "message_delta":
        this.#finish(asObject(event.delta), event.usage);
        return "";
      default:
        return "";
    }
  }

  text(): string {
    return Array.from(this.#blocks.values(), ({ block }) => (block.type === "text" ? asText(block.text) : "")).join("");
  }

  body(message: Json): void {
    if (message.error) this.#error = message;
    for (const [index, block] of asObjects(message.content).entries()) this.#blocks.set(index, { block, input: [] });
    this.#finish(message, message.usage);
    this.ended = true;
  }

  result(): ReturnType<Reader["result"]> {
    if (this.#error) return { failure: providerFailure(this.#model, this.#error) };
    if (!this.ended) return undefined;
    const reason = asText(this.#stop.stop_reason);
    const paused = reason === "pause_turn" || reason === "compaction";
    if (!paused && !["end_turn", "stop_sequence", "tool_use"].includes(reason)) {
      return { failure: failureOf(reason, asObject(this.#stop.stop_details)) };
    }
    const parts = [...this.#blocks.values()].map(({ block, input }) => partOf(block, joinArguments(input)));
    return { reply: { ...replyOf("anthropic", parts), ...(paused && { paused }) } };
  }

  charge(): Charge {
    const charge = this.#usageIsFinal ? anthropicCharge(this.#usage) : "unknown";
    const refusedAtOnce = this.#stop.stop_reason === "refusal" && this.#blocks.size === 0;
    const free = refusedAtOnce && !BILLED_REFUSALS.has(asText(asObject(this.#stop.stop_details).category));
    return free && typeof charge === "object" ? { ...charge, priceFactor: 0 } : charge;
  }

  #extend(index: unknown, delta: Json): string {
    const open = this.#blocks.get(index);
    if (!open) throw new Error("A fragment came for a block that had not started.");
    const field = ["text", "thinking", "signature", "content"].find((name) => typeof delta[name] === "string");
    const fragment = asText(field ? delta[field] : delta.partial_json);
    if (field) open.block[field] = asText(open.block[field]) + fragment;
    else open.input.push(fragment);
    if (delta.citation) {
      const { citations } = open.block;
      if (Array.isArray(citations)) citations.push(delta.citation);
      else open.block.citations = [delta.citation];
    }
    return fragment;
  }

  #finish(stop: Json, usage: unknown): void {
    if (stop.stop_reason) this.#stop = stop;
    this.#addUsage(usage);
    this.#usageIsFinal ||= Boolean(this.#stop.stop_reason) && asObject(usage).output_tokens != null;
  }

  /** The counts are running totals, and a later event may leave some out. */
  #addUsage(usage: unknown): void {
    for (const [field, value] of Object.entries(asObject(usage))) this.#usage[field] = value ?? this.#usage[field];
  }
}

function failureOf(reason: string, details: Json): Failure {
  switch (reason) {
    case "max_tokens":
      return TRUNCATED;
    case "model_context_window_exceeded":
      return WINDOW_FULL;
    case "schema_enforcement_failed":
      return BAD_CALL;
    case "refusal":
      return refusal(asText(details.explanation) || asText(details.category));
    default:
      return unfinished(reason);
  }
}

function partOf(block: Json, input: string): Part {
  if (block.type === "text") {
    const citations = asObjects(block.citations);
    return { text: asText(block.text), extra: citations.length > 0 ? { citations } : {} };
  }
  if (block.type === "tool_use") {
    return { call: { id: asText(block.id), name: asText(block.name), arguments: input || asArguments(block.input) } };
  }
  return { opaque: input ? { ...block, input: parseObject(input) ?? {} } : block };
}
