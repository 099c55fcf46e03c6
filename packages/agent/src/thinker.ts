import { setTimeout as sleep } from "node:timers/promises";
import { askGuard } from "@errand/bus";
import { type Rendered, renderRequest, send } from "@errand/models";
import { digest, type Landing, type Outcome, type Reply } from "@errand/protocol";
import { type Agent, Halted } from "./agent.ts";
import { replayStep } from "./replay.ts";

/** A long wait is taken in parts, so that a drain need not sit it out. */
const WAIT_MAX_MS = 1000;

const onlyReads = ({ calls }: Reply): boolean =>
  calls.length > 0 && calls.every(({ name }) => name === "read_file" || name === "list_files");

/** Gets an agent's next reply. The guard decides whether, when and how often the provider is tried. */
export class Thinker {
  private readonly agent: Agent;
  private attempt = 0;
  private cap: number;
  /** A reply that is to be recorded with the next reservation, if that comes before the event loop's next turn. */
  private deferred: { landing: Landing; flush: NodeJS.Immediate } | undefined;
  private recording: Promise<void> | undefined;

  constructor(agent: Agent) {
    this.agent = agent;
    this.cap = agent.assignment.cap;
  }

  /** Reserve, call, record. The reply is in the journal before any call runs that does more than read. */
  async step(): Promise<void> {
    const { agent } = this;
    const { model, plan } = agent.assignment;
    for (;;) {
      if (this.recording) await this.recording;
      const { system, tools, turns } = agent.transcript;
      const request = renderRequest(model, { system, tools, turns, maxOutputTokens: this.cap });
      const attempt = ++this.attempt;
      await this.reserve(attempt, request);

      const { outcome, offRecording } = plan.replay
        ? await replayStep(agent, plan.replay.file)
        : { outcome: await this.call(request), offRecording: false };

      const landing = { attempt, outcome, offRecording };
      if ("reply" in outcome && onlyReads(outcome.reply)) this.defer(landing);
      else await this.record(landing);
      if ("reply" in outcome) return agent.transcript.add({ type: "model.replied", reply: outcome.reply });
      if (outcome.failure.kind === "malformed") agent.tell(`Your last call was thrown out: ${outcome.failure.message}`);
    }
  }

  private async reserve(attempt: number, { body, cap }: Rendered): Promise<void> {
    const { agent } = this;
    const landing = this.takeDeferred();
    const command = { attempt, cap, bytes: body.length, request: digest(body), landing };
    for (;;) {
      if (agent.world.draining.aborted) {
        if (landing) await this.record(landing);
        await agent.leave({ kind: "drain" });
      }
      const answer = await agent.ask("reserve", command);
      if (answer === "go") return;
      await sleep(Math.min(answer.waitMs, WAIT_MAX_MS), undefined, { signal: agent.world.revoked });
    }
  }

  private async call(request: Rendered): Promise<Outcome> {
    const { model } = this.agent.assignment;
    const { env, revoked } = this.agent.world;
    const apiKey = model.apiKeyEnv && env[model.apiKeyEnv]?.trim();
    if (model.apiKeyEnv && !apiKey) {
      const service = this.agent.isWorker ? "worker" : "parent";
      const message = `${model.apiKeyEnv} is not set where the ${service} service runs. Set it there.`;
      return { failure: { kind: "fatal", message }, charge: "none" };
    }
    return send(model, request, { apiKey, signal: revoked });
  }

  private async record(landing: Landing): Promise<void> {
    const { world, run, id: agent, assignment } = this.agent;
    const answer = await askGuard(world.bus, run, "record", { agent, epoch: assignment.epoch, ...landing });
    if (answer === "halt") throw new Halted();
    this.cap = answer.cap;
  }

  /** Reads from memory are over at once, so one trip to the guard can do for two, and the reply is no later for it. */
  private defer(landing: Landing): void {
    this.cap = this.agent.assignment.model.maxOutputTokens;
    const flush = setImmediate(() => {
      this.deferred = undefined;
      this.recording = this.record(landing);
      // The next step hears of it.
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
