import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Blobs, type Bus, BusError } from "@errand/bus";
import { digest, messageOf, type OutsideCall, type Run, type UserTool } from "@errand/protocol";
import { stopOnFault } from "./core/control.ts";
import type { Decision } from "./core/decision.ts";
import { stop } from "./core/lifecycle.ts";
import { earlierCalls, findCall, landCall, loseCall, review, startCall } from "./core/outside.ts";
import type { Desks } from "./desks.ts";
import type { Peers } from "./peers.ts";
import type { FindSite } from "./site.ts";
import { toolSiteOf } from "./sources.ts";
import type { Outcome, Site, Toolbox } from "./tools/index.ts";

/** For a new stack to be given the tools' environment, or a config that is being saved to be whole again. */
const SITE_WAIT_MS = 10_000;
const SITE_POLL_MS = 100;
const DRAIN_MS = 5000;

interface Surroundings {
  bus: Bus;
  desks: Desks;
  peers: Peers;
  toolbox: Toolbox;
  findSite: FindSite;
  onError(error: unknown): void;
}

interface Job {
  run: Run;
  call: OutsideCall;
  tool: UserTool;
  args: unknown;
  site: Site;
}

/** Runs the user's tools. A call is in the journal before it is made, so one that a crash cuts off is known for that. */
export class Effects {
  private readonly around: Surroundings;
  /** What is under way, each thing once. */
  private readonly work = new Map<string, Promise<void>>();
  /** By ticket, from before a start is journalled until its end is. */
  private readonly flights = new Map<string, AbortController>();
  private closing = false;

  constructor(around: Surroundings) {
    this.around = around;
  }

  /** Takes each of a run's calls one move on. It may be called at any time, and again. */
  tend(run: Run): void {
    for (const call of run.outside.open) {
      const name = `${run.id} ${call.agent.id} ${call.key}`;
      if (call.phase === "started") this.watch(run, call, name);
      if (run.ended || run.stopping || this.closing) continue;
      // One at a time, since each is judged by those before it.
      if (call.phase === "requested") this.once(run.id, run, () => this.atSite(run, call, (job) => this.review(job)));
      if (call.phase === "cleared") this.once(name, run, () => this.atSite(run, call, (job) => this.make(job)));
    }
  }

  /** Calls in flight get a moment to finish, and are then recorded as cut off. */
  async close(): Promise<void> {
    this.closing = true;
    await Promise.race([Promise.all(this.work.values()), sleep(DRAIN_MS, undefined, { ref: false })]);
    await this.around.toolbox.close();
    await Promise.all(this.work.values());
  }

  private once(name: string, { id }: Run, action: () => Promise<void>): void {
    if (this.work.has(name)) return;
    const done = action().then(
      () => {
        this.work.delete(name);
        const run = this.around.desks.peek(id);
        if (run) setImmediate(() => this.tend(run));
      },
      async (error: unknown) => {
        const { desks, onError } = this.around;
        onError(error);
        // After an outage the patrol comes by again.
        if (!(error instanceof BusError))
          await desks.submit(id, (run, now) => stopOnFault(run, messageOf(error), now)).catch(onError);
        this.work.delete(name);
      },
    );
    this.work.set(name, done);
  }

  private watch(run: Run, call: OutsideCall, name: string): void {
    const { guard = "", ticket = "" } = call.claim ?? {};
    const flight = this.flights.get(ticket);
    if (flight && call.agent.outside.get(call.key) !== call) flight.abort();
    if (flight || this.around.peers.mayBeThere(guard)) return;
    const detail = `${"tool" in call.request && call.request.tool} was cut off: the host-guard was lost while it ran.`;
    this.once(name, run, () => this.decide(run, call, (state, open) => loseCall(state, open, ticket, detail)));
  }

  private async atSite(run: Run, call: OutsideCall, action: (job: Job) => Promise<void>): Promise<void> {
    const { request } = call;
    const tool = run.plan.tools?.find(({ name }) => request.kind === "tool" && name === request.tool);
    if (!tool || request.kind !== "tool") throw new Error(`Run ${run.id} has no tool for the call ${call.key}.`);
    let problem = "the host-guard has not been given their config. Resume the run where that is";
    for (const deadline = Date.now() + SITE_WAIT_MS; Date.now() < deadline; await sleep(SITE_POLL_MS)) {
      if (this.closing) return;
      const site = await this.around.findSite(run.plan.configFile).catch((error: unknown) => {
        problem = messageOf(error);
      });
      if (site?.env) return action({ run, call, tool, args: request.arguments, site: toolSiteOf(site) });
    }
    await this.around.desks.submit(run.id, function* (state, now) {
      if (state.ended || state.committing) return;
      yield* stop(state, { reason: "interrupted", detail: `Its tools cannot be run: ${problem}` }, now);
    });
  }

  private async review({ run, call, tool, args, site }: Job): Promise<void> {
    const calls = earlierCalls(run, tool.name);
    const found = await this.around.toolbox.review(site, tool, args, { calls, labels: run.plan.labels });
    if (!this.closing) await this.decide(run, call, (state, open) => review(state, open, found, calls.length));
  }

  private async make({ run, call, tool, site }: Job): Promise<void> {
    const [ticket, flight] = [randomUUID(), new AbortController()];
    const { peers, toolbox } = this.around;
    this.flights.set(ticket, flight);
    try {
      const started = await this.decide(run, call, (state, open) => startCall(state, open, peers.id, ticket));
      if (!started) return;
      const idempotencyKey = digest([run.id, run.startedAt, call.agent.id, call.key].join(" "));
      const context = { idempotencyKey, labels: run.plan.labels, signal: flight.signal };
      const outcome = await toolbox.call(site, tool, started.arguments, context);
      // Only this process knows how it ended, so that is kept through any outage.
      while (!(await this.record(run, call, ticket, outcome, started.isRetry))) if (this.closing) return;
    } finally {
      this.flights.delete(ticket);
    }
  }

  private async record(
    run: Run,
    call: OutsideCall,
    ticket: string,
    outcome: Outcome,
    isRetry: boolean,
  ): Promise<boolean> {
    try {
      if ("halfDone" in outcome) {
        await this.decide(run, call, (state, open) => loseCall(state, open, ticket, outcome.halfDone));
      } else {
        const { text, isError } = outcome.result;
        const doubt = isError && isRetry ? "\nAn earlier try was cut off, and may have taken effect." : "";
        const file = await new Blobs(this.around.bus, run.id).put(text + doubt);
        await this.decide(run, call, (state, open) => landCall(state, open, { file, isError }));
      }
      return true;
    } catch (error) {
      if (!(error instanceof BusError) || this.around.bus.nats.isClosed()) throw error;
      return false;
    }
  }

  /** Decides on the call as the journal has it by now, if it is still open. */
  private decide<T>(
    { id }: Run,
    { agent, key }: OutsideCall,
    decision: (run: Run, call: OutsideCall) => Decision<T>,
  ): Promise<T | undefined> {
    return this.around.desks.submit(id, function* (run) {
      const call = findCall(run, agent.id, key);
      return call && (yield* decision(run, call));
    });
  }
}
