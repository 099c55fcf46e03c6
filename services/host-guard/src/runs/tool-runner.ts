import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Blobs, type Bus, BusError, retry } from "@errand/bus";
import {
  type Attachment,
  digest,
  type ExternalCall,
  isFetch,
  messageOf,
  type Run,
  type UserTool,
} from "@errand/protocol";
import type { Toolbox, ToolConfig, ToolOutcome } from "@errand/toolhost";
import pMap from "p-map";
import type { Peers } from "../cluster/peers.ts";
import { stopOnFault } from "../core/control.ts";
import type { Decision } from "../core/decision.ts";
import { completeCall, earlierCalls, findCall, loseCall, review, startCall } from "../core/external.ts";
import { stop } from "../core/lifecycle.ts";
import type { FindHostConfig } from "../planning/host-config.ts";
import { toolConfigOf } from "../planning/sources.ts";
import type { RunActors } from "./actors.ts";
import type { Fetcher, FetchOutcome } from "./fetcher.ts";

/**
 * How long a call waits for its config. A new stack may not have been given the tools' environment yet, or the file may
 * be half saved.
 */
const CONFIG_WAIT_MS = 10_000;
const CONFIG_POLL_MS = 100;
const DRAIN_MS = 5000;

interface Dependencies {
  bus: Bus;
  actors: RunActors;
  peers: Peers;
  toolbox: Toolbox;
  fetcher: Fetcher;
  findHostConfig: FindHostConfig;
  onError(error: unknown): void;
}

interface ToolCallJob {
  run: Run;
  call: ExternalCall;
  tool: UserTool;
  args: unknown;
  /** Absent for `fetch`, which is not in the config. */
  config?: ToolConfig;
}

/**
 * Runs the user's tools, and `fetch`. A call is journalled before it is made, so after a crash the journal shows which calls were
 * cut off.
 */
export class ToolRunner {
  private readonly parts: Dependencies;
  /** The actions under way, by name, so that none is started twice. */
  private readonly work = new Map<string, Promise<void>>();
  /** The calls in flight, by lease id. A call is listed from before its start is journalled until its end is journalled. */
  private readonly inFlight = new Map<string, AbortController>();
  private closing = false;

  constructor(parts: Dependencies) {
    this.parts = parts;
  }

  /** Moves each of a run's open calls on to its next phase. Calling this at any time, or twice, is harmless. */
  advance(run: Run): void {
    for (const call of run.external.open) {
      const name = `${run.id} ${call.agent.id} ${call.key}`;
      if (call.phase === "started") this.watch(run, call, name);
      if (run.ended || run.stopping || this.closing) continue;
      // A run's reviews go one at a time, since each review sees the calls before it.
      if (call.phase === "requested")
        this.once(run.id, run, () => this.withConfig(run, call, (job) => this.review(job)));
      if (call.phase === "cleared") this.once(name, run, () => this.withConfig(run, call, (job) => this.make(job)));
    }
  }

  /** Calls in flight get a moment to finish, and are then recorded as cut off. */
  async close(): Promise<void> {
    this.closing = true;
    await Promise.race([Promise.all(this.work.values()), sleep(DRAIN_MS, undefined, { ref: false })]);
    this.parts.fetcher.close();
    await this.parts.toolbox.close();
    await Promise.all(this.work.values());
  }

  private once(name: string, { id }: Run, action: () => Promise<void>): void {
    if (this.work.has(name)) return;
    const done = action().then(
      () => {
        this.work.delete(name);
        const run = this.parts.actors.peek(id);
        if (run) setImmediate(() => this.advance(run));
      },
      async (error: unknown) => {
        const { actors, onError } = this.parts;
        onError(error);
        // After an outage of the bus, the reconciler's next round tries again.
        if (!(error instanceof BusError))
          await actors.submit(id, (run, now) => stopOnFault(run, messageOf(error), now)).catch(onError);
        this.work.delete(name);
      },
    );
    this.work.set(name, done);
  }

  private watch(run: Run, call: ExternalCall, name: string): void {
    const { owner: guard = "", id: leaseId = "" } = call.lease ?? {};
    const controller = this.inFlight.get(leaseId);
    if (controller && call.agent.external.get(call.key) !== call) controller.abort();
    if (controller || this.parts.peers.mayBeThere(guard)) return;
    const detail = `${"tool" in call.request && call.request.tool} was cut off: the host-guard was lost while it ran.`;
    this.once(name, run, () => this.decide(run, call, (state, open) => loseCall(state, open, leaseId, detail)));
  }

  private async withConfig(run: Run, call: ExternalCall, action: (job: ToolCallJob) => Promise<void>): Promise<void> {
    const { request } = call;
    const tool = run.plan.tools?.find(({ name }) => request.kind === "tool" && name === request.tool);
    if (!tool || request.kind !== "tool") throw new Error(`Run ${run.id} has no tool for the call ${call.key}.`);
    if (isFetch(tool)) return action({ run, call, tool, args: request.arguments });
    const find = async (): Promise<ToolConfig> => {
      const config = await this.parts.findHostConfig(run.plan.configFile);
      if (!config?.env) throw new Error("the host-guard has not been given their config. Resume the run where that is");
      return toolConfigOf(config);
    };
    const when = (_: unknown, elapsedMs: number): boolean => elapsedMs < CONFIG_WAIT_MS && !this.closing;
    const config = await retry(find, { when, pauseMs: () => CONFIG_POLL_MS }).catch(messageOf);
    if (this.closing) return;
    if (typeof config !== "string") return action({ run, call, tool, args: request.arguments, config });
    await this.parts.actors.submit(run.id, function* (state, now) {
      if (state.ended || state.committing) return;
      yield* stop(state, { reason: "interrupted", detail: `Its tools cannot be run: ${config}` }, now);
    });
  }

  private async review({ run, call, tool, args, config }: ToolCallJob): Promise<void> {
    const calls = earlierCalls(run, tool.name);
    const found = config
      ? await this.parts.toolbox.review(config, tool, args, { calls, labels: run.plan.labels })
      : await this.parts.fetcher.review(run, args, calls.length);
    if (!this.closing) await this.decide(run, call, (state, open) => review(state, open, found, calls.length));
  }

  private async make({ run, call, tool, config }: ToolCallJob): Promise<void> {
    const [leaseId, controller] = [randomUUID(), new AbortController()];
    const { peers, toolbox, fetcher } = this.parts;
    this.inFlight.set(leaseId, controller);
    try {
      const started = await this.decide(run, call, (state, open) => startCall(state, open, peers.id, leaseId));
      if (!started) return;
      const idempotencyKey = digest([run.id, run.startedAt, call.agent.id, call.key].join(" "));
      const context = { idempotencyKey, labels: run.plan.labels, signal: controller.signal };
      const outcome = config
        ? await toolbox.call(config, tool, started.arguments, context)
        : await fetcher.call(run, started.arguments, controller.signal);
      // Only this process knows how the call ended, so recording is retried through any outage.
      await retry(() => this.record(run, call, leaseId, outcome, started.isRetry), {
        when: (error) => error instanceof BusError && !this.closing && !this.parts.bus.nats.isClosed(),
        pauseMs: () => 0,
      });
    } finally {
      this.inFlight.delete(leaseId);
    }
  }

  private async record(
    run: Run,
    call: ExternalCall,
    leaseId: string,
    outcome: ToolOutcome | FetchOutcome,
    isRetry: boolean,
  ): Promise<void> {
    if ("halfDone" in outcome)
      return this.decide(run, call, (state, open) => loseCall(state, open, leaseId, outcome.halfDone));
    if ("store" in outcome) {
      const result = await outcome.store();
      return this.decide(run, call, (state, open) => completeCall(state, open, result));
    }
    const { text, isError, attachments: given } = outcome.result;
    const doubt = isError && isRetry ? "\nAn earlier try was cut off, and may have taken effect." : "";
    const blobs = new Blobs(this.parts.bus, run.id);
    const file = await blobs.put(text + doubt);
    const store = async ({ base64, mediaType }: { base64: string; mediaType: string }): Promise<Attachment> => ({
      file: await blobs.put(Buffer.from(base64, "base64")),
      mediaType,
    });
    const attachments = given && (await pMap(given, store, { concurrency: 1 }));
    await this.decide(run, call, (state, open) => completeCall(state, open, { file, isError, attachments }));
  }

  /** Makes a decision on the call's current state, if the call is still open. */
  private decide<T>(
    { id }: Run,
    { agent, key }: ExternalCall,
    decision: (run: Run, call: ExternalCall) => Decision<T>,
  ): Promise<T | undefined> {
    return this.parts.actors.submit(id, function* (run) {
      const call = findCall(run, agent.id, key);
      return call && (yield* decision(run, call));
    });
  }
}
