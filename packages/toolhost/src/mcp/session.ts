import { setTimeout as pause } from "node:timers/promises";
import { explainFetchFailure } from "@errand/network";
import { messageOf } from "@errand/protocol";
import { Client, ProtocolError, SdkError, SdkErrorCode, SdkHttpError, type Tool } from "@modelcontextprotocol/client";
import { z } from "zod";
import { ANSWER_MS, GRACE_MS, START_MS } from "../limits.ts";
import type { Shape } from "../parameters.ts";
import type { ProcessLog } from "../processes.ts";
import { CANCELLED, type CallContext, type Deadline, type Offer, overdue, type ToolOutcome } from "../source.ts";
import type { Address } from "./address.ts";
import { resultOf } from "./results.ts";
import { Http, STREAM_ENDED, Stdio } from "./transports.ts";

const PAGES_MAX = 1000;
/** These are looser than the SDK's schemas, under which one odd entry would spoil a whole list. */
const Page = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });
const Anything = z.looseObject({});
const NO_INPUT = "The call was not completed: its server asks for further input, which errand cannot give.";
/** Failures that come before a request has left. */
const UNSENT = new Set(["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"]);

/**
 * MCP revisions before 2026-07-28 are "legacy", and open with `initialize`. The "modern" revision has no handshake and
 * no session.
 */
export type Era = "legacy" | "modern";
const NEGOTIATION = { legacy: "legacy", modern: { pin: "2026-07-28" } } as const;

/** The server is there, but refused the opening request. It may speak only the other era's protocol. */
export class Declined extends Error {}

/** One connection to a server, from its handshake to its end. */
export class Session {
  readonly era: Era;
  readonly #client: Client;
  readonly #transport: Stdio | Http;
  readonly #deadline: Deadline;
  readonly #startMs: number;
  readonly ready: Promise<void>;
  readonly #end = Promise.withResolvers<void>();
  readonly closed = this.#end.promise;
  #calls = 0;
  #retired = false;
  #closing: Promise<void> | undefined;

  constructor(address: Address, deadline: Deadline, processLog: ProcessLog, era: Era) {
    this.era = era;
    this.#client = new Client(
      { name: "errand", version: "1" },
      { inputRequired: { autoFulfill: false }, versionNegotiation: { mode: NEGOTIATION[era] } },
    );
    this.#transport = "url" in address ? new Http(address) : new Stdio(address, processLog);
    this.#deadline = deadline;
    this.#startMs = Math.min(START_MS, deadline.ms);
    this.#client.onclose = this.#end.resolve;
    this.ready = this.#connect();
  }

  /** Whether a call can be sent. A ping finds an expired session beforehand, so that no call has to be sent twice. */
  async isAlive(): Promise<boolean> {
    if (this.#retired || !this.#client.transport) return false;
    // A process at work on a call may have no time for a ping.
    if (this.#transport instanceof Stdio && this.#calls > 0) return true;
    const timeout = Math.min(ANSWER_MS, this.#deadline.ms);
    const method = this.era === "legacy" ? "ping" : "server/discover";
    return this.#client.request({ method }, Anything, { timeout }).then(() => !this.#retired, isAnswer);
  }

  async list(): Promise<unknown[]> {
    const signal = AbortSignal.timeout(this.#startMs);
    const entries: unknown[] = [];
    const cursors = new Set<string>();
    for (let params = {}; cursors.size < PAGES_MAX; ) {
      const page = await this.#client.request({ method: "tools/list", params }, Page, { signal }).catch((error) => {
        throw new Error(`its server did not list its tools: ${this.#explain(error)}`);
      });
      entries.push(...page.tools);
      if (!page.nextCursor || cursors.has(page.nextCursor)) return entries;
      cursors.add(page.nextCursor);
      params = { cursor: page.nextCursor };
    }
    throw new Error(`its server's list of tools has more than ${PAGES_MAX} pages`);
  }

  /** Rejects only if the call cannot have begun. */
  async call({ name, schema }: Offer, args: unknown, { idempotencyKey, signal }: CallContext): Promise<ToolOutcome> {
    if (signal.aborted) throw new Error(CANCELLED);
    if (this.#closing || !this.#client.transport) throw new Error("the connection to its server closed");
    const params = { name, arguments: args as Shape, _meta: { idempotencyKey } };
    const options = { timeout: this.#deadline.ms, signal };
    this.#calls++;
    try {
      // A modern server's schema can ask for some arguments to be repeated in headers, and only `callTool` does that.
      const answer = await (this.era === "legacy"
        ? this.#client.request({ method: "tools/call", params }, Anything, options)
        : this.#client.callTool(params, { ...options, toolDefinition: { name, inputSchema: schema } as Tool }));
      return { result: resultOf(answer) };
    } catch (error) {
      if (wantsInput(error)) return { result: { text: NO_INPUT, isError: true } };
      if (isAnswer(error)) return { result: { text: messageOf(error), isError: true } };
      if (isRefusal(error)) throw new Error(`its server did not take the call: ${this.#explain(error)}`);
      if (signal.aborted) return { halfDone: CANCELLED };
      return { halfDone: isTimeout(error) ? overdue(this.#deadline) : `its server failed: ${this.#explain(error)}` };
    } finally {
      if (--this.#calls === 0 && this.#retired) void this.close();
    }
  }

  /** Takes no more calls, and closes once the calls in flight have finished. */
  retire(): void {
    this.#retired = true;
    if (this.#calls === 0) void this.close();
  }

  close(): Promise<void> {
    this.#closing ??= this.#leave()
      .then(() => this.#transport.close())
      .then(this.#end.resolve);
    return this.#closing;
  }

  async #leave(): Promise<void> {
    if (this.#transport instanceof Stdio) return;
    await Promise.race([this.#transport.terminateSession().catch(() => {}), pause(GRACE_MS, null, { ref: false })]);
  }

  async #connect(): Promise<void> {
    // The SDK's timeout covers the handshake's request, but not the notification after it.
    const late = pause(this.#startMs, null, { ref: false }).then(() => {
      throw new SdkError(SdkErrorCode.RequestTimeout, "timed out");
    });
    try {
      await Promise.race([this.#client.connect(this.#transport), late]);
    } catch (error) {
      const words = this.#transport instanceof Stdio ? this.#transport.process.lastOutput : "";
      const problem = `its server did not finish the MCP handshake: ${this.#explain(error)}${words}`;
      this.retire();
      throw isAnswer(error) || error instanceof SdkHttpError ? new Declined(problem) : new Error(problem);
    }
  }

  #explain(error: unknown): string {
    if (isTimeout(error)) return `it gave no answer in ${this.#startMs / 1000} s`;
    if (this.#transport instanceof Stdio && this.#transport.ending) return `its command ${this.#transport.ending}`;
    if (error instanceof SdkHttpError) return `it answered HTTP ${error.status} ${error.statusText ?? ""}`.trim();
    return explainFetchFailure(error) ?? messageOf(error);
  }
}

const isAnswer = (error: unknown): boolean => error instanceof ProtocolError && error.code !== STREAM_ENDED;

const isTimeout = (error: unknown): boolean => error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;

const wantsInput = (error: unknown): boolean =>
  error instanceof SdkError &&
  error.code === SdkErrorCode.UnsupportedResultType &&
  /input_required/.test(error.message);

const isRefusal = (error: unknown): boolean =>
  error instanceof SdkHttpError
    ? error.status < 500 && ![303, 408, 499].includes(error.status)
    : UNSENT.has(codeOf(error));

/** The code of the system error behind a failed fetch. */
const codeOf = (error: unknown): string => (error as { cause?: NodeJS.ErrnoException }).cause?.code ?? "";
