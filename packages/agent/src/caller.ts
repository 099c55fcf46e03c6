import { setTimeout as sleep } from "node:timers/promises";
import { askGuard } from "@errand/bus";
import { type Rendered, send } from "@errand/models";
import {
  type Command,
  costOf,
  digest,
  type Landing,
  type Model,
  type Outcome,
  priceAt,
  type Reply,
  type Rules,
  secretVariables,
} from "@errand/protocol";
import { type Agent, Halted } from "./agent.ts";
import { replayStep, replaySummary } from "./replay.ts";

/** A long wait is taken in parts, so that a drain need not sit it out. */
const WAIT_MAX_MS = 1000;

const onlyReads = ({ calls }: Reply): boolean =>
  calls.length > 0 && calls.every(({ name }) => name === "read_file" || name === "list_files");

type Purpose = Pick<Command<"reserve">, "advice" | "summary">;

/** Makes an agent's requests, one at a time. The guard decides whether, when and how often the provider is tried. */
export class Caller {
  cap: number;
  nanosLeft: number;
  private readonly agent: Agent;
  private attempts = 0;
  /** A reply that is to be recorded with the next reservation, if that comes before the event loop's next turn. */
  private deferred: { landing: Landing; flush: NodeJS.Immediate } | undefined;
  private recording: Promise<void> | undefined;

  constructor(agent: Agent) {
    this.agent = agent;
    this.cap = agent.assignment.cap;
    this.nanosLeft = agent.assignment.nanosLeft;
  }

  /** Reserve, call, record. The reply is in the journal before any call runs that does more than read. */
  async attempt(request: Rendered, purpose: Purpose): Promise<Outcome | { restate: Rules }> {
    const { agent } = this;
    const { model, summarizer, plan } = agent.assignment;
    const restate = await this.reserve(request, purpose);
    if (restate) return { restate };
    if (purpose.advice) agent.transcript.add({ type: "agent.advised", text: purpose.advice });

    const { outcome, offRecording } = plan.replay
      ? await (purpose.summary ? replaySummary : replayStep)(agent, plan.replay.file)
      : { outcome: await this.call(purpose.summary ? summarizer : model, request), offRecording: false };

    const landing = { attempt: this.attempts, outcome, offRecording };
    if (!purpose.summary && "reply" in outcome && onlyReads(outcome.reply)) this.defer(landing);
    else await this.record(landing);
    return outcome;
  }

  /** Any other command must wait for this, or the guard would get a reply's results before the reply. */
  async flush(): Promise<void> {
    const landing = this.takeDeferred();
    await (landing ? this.record(landing) : this.recording);
  }

  /** @returns the rules, if the model must hear them first */
  private async reserve({ body, cap }: Rendered, purpose: Purpose): Promise<Rules | undefined> {
    const { agent } = this;
    if (this.recording) await this.recording;
    const landing = this.takeDeferred();
    const command = { ...purpose, attempt: this.attempts + 1, cap, bytes: body.length, request: digest(body), landing };
    for (;;) {
      if (agent.world.draining.aborted) {
        if (landing) await this.record(landing);
        await agent.leave({ kind: "drain" });
      }
      const answer = await agent.ask("reserve", command);
      if ("restate" in answer) return answer.restate;
      if ("nanosLeft" in answer) {
        this.attempts++;
        this.nanosLeft = answer.nanosLeft;
        return undefined;
      }
      await sleep(Math.min(answer.waitMs, WAIT_MAX_MS), undefined, { signal: agent.world.revoked });
    }
  }

  private async call(model: Model, request: Rendered): Promise<Outcome> {
    const { env, revoked } = this.agent.world;
    const unset = secretVariables(model).find((name) => !env[name]?.trim());
    if (unset) {
      const service = this.agent.assignment.pool === undefined ? "parent" : "worker";
      const message = `${unset} is not set where the ${service} service runs. Set it there.`;
      return { failure: { kind: "fatal", message }, charge: "none" };
    }
    return send(model, request, { apiKey: model.apiKeyEnv && env[model.apiKeyEnv], env, signal: revoked });
  }

  private async record(landing: Landing): Promise<void> {
    const { world, run, id: agent, assignment } = this.agent;
    const answer = await askGuard(world.bus, run, "record", { agent, epoch: assignment.epoch, ...landing });
    if (answer === "halt") throw new Halted();
    this.cap = answer.cap;
    this.nanosLeft = answer.nanosLeft;
  }

  /** Reads from memory are over at once, so one trip to the guard can do for two, and the reply is no later for it. */
  private defer(landing: Landing): void {
    const { model } = this.agent.assignment;
    const price = priceAt(model, Date.now());
    const { charge } = landing.outcome;
    this.cap = model.maxOutputTokens;
    if (typeof charge === "object") this.nanosLeft = Math.max(0, this.nanosLeft - costOf(charge, price));
    const flush = setImmediate(() => {
      this.deferred = undefined;
      this.recording = this.record(landing);
      // The next command hears of it.
      this.recording.catch(() => {});
    });
    this.deferred = { landing, flush };
  }

  private takeDeferred(): Landing | undefined {
    const { deferred } = this;
    clearImmediate(deferred?.flush);
    this.deferred = undefined;
    return deferred?.landing;
  }
}
