import { setTimeout as sleep } from "node:timers/promises";
import { askGuard } from "@errand/bus";
import { renderRequest, send } from "@errand/models";
import { digest, type Outcome } from "@errand/protocol";
import { type Agent, Halted } from "./agent.ts";
import { replayStep } from "./replay.ts";

/** A long wait is taken in parts, so that a drain need not sit it out. */
const WAIT_MAX_MS = 1000;

/** Gets an agent's next reply. The guard decides whether, when and how often the provider is tried. */
export class Thinker {
  private readonly agent: Agent;
  private attempt = 0;
  private cap: number;

  constructor(agent: Agent) {
    this.agent = agent;
    this.cap = agent.assignment.cap;
  }

  /** Reserve, call, record. The reply is in the journal before any of its calls runs. */
  async step(): Promise<void> {
    const { agent } = this;
    const { model, epoch, plan } = agent.assignment;
    for (;;) {
      const { system, tools, turns } = agent.transcript;
      const body = renderRequest(model, { system, tools, turns, maxOutputTokens: this.cap });
      const attempt = ++this.attempt;
      await this.reserve(attempt, Buffer.from(JSON.stringify(body)));

      const { outcome, offRecording } = plan.replay
        ? await replayStep(agent, plan.replay.file)
        : { outcome: await this.call(body), offRecording: false };

      const record = { agent: agent.id, epoch, attempt, outcome, offRecording };
      const answer = await askGuard(agent.world.bus, agent.run, "record", record);
      if (answer === "halt") throw new Halted();
      this.cap = answer.cap;
      if ("reply" in outcome) return agent.transcript.add({ type: "model.replied", reply: outcome.reply });
      if (outcome.failure.kind === "malformed") agent.tell(`Your last call was thrown out: ${outcome.failure.message}`);
    }
  }

  private async reserve(attempt: number, request: Buffer): Promise<void> {
    const { agent, cap } = this;
    const command = { attempt, cap, bytes: request.length, request: digest(request) };
    for (;;) {
      if (agent.world.draining.aborted) await agent.leave({ kind: "drain" });
      const answer = await agent.ask("reserve", command);
      if (answer === "go") return;
      await sleep(Math.min(answer.waitMs, WAIT_MAX_MS), undefined, { signal: agent.world.revoked });
    }
  }

  private async call(body: Record<string, unknown>): Promise<Outcome> {
    const { model } = this.agent.assignment;
    const { env, revoked } = this.agent.world;
    const apiKey = model.apiKeyEnv && env[model.apiKeyEnv]?.trim();
    if (model.apiKeyEnv && !apiKey) {
      const service = this.agent.isWorker ? "worker" : "parent";
      const message = `${model.apiKeyEnv} is not set where the ${service} service runs. Set it there.`;
      return { failure: { kind: "fatal", message }, charge: "none" };
    }
    return send(model, body, { apiKey, signal: revoked });
  }
}
