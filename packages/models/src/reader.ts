import type { Charge, Failure, Reply } from "@errand/protocol";
import type { Json } from "./json.ts";

/** Puts one reply together, from a stream's events or from a plain JSON body. */
export interface Reader {
  /** Returns what the event added to the model's output, by which a runaway stream is noticed. */
  event(event: Json): string;
  /** The stream said `[DONE]`. */
  done?(): void;
  body(body: Json): void;
  /** The reply's text so far, without its reasoning and its calls. */
  text(): string;
  /** Nothing more is to come, so the connection need not be waited on. */
  readonly ended: boolean;
  /** Undefined until the provider has said how the reply ends. */
  result(): { reply: Reply } | { failure: Failure } | undefined;
  /** "unknown" until the usage is final. */
  charge(): Charge;
}
