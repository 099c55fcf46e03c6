import { setTimeout as sleep } from "node:timers/promises";
import { type Rendered, send } from "@errand/models";
import {
  type Answer,
  type Command,
  type Model,
  type ModelOutcome,
  type Reply,
  secretVariables,
} from "@errand/protocol";
import type { Agent } from "./agent.ts";
import { replayStep, replaySummary } from "./replay.ts";

/** A long wait is taken in parts, so that a draining process can stop between them. */
const WAIT_MAX_MS = 1000;

const onlyReads = ({ calls }: Reply): boolean =>
  calls.length > 0 && calls.every(({ name }) => name === "read_file" || name === "list_files");

/** What the model must be told before its next request: new rules, or messages. */
type News = Extract<Answer<"reserve">, { restate: unknown } | { unread: unknown }>;

type Purpose = Pick<Command<"reserve">, "advice" | "summary">;

/** Makes an agent's requests, one at a time. The guard decides whether, when and how often the provider is tried. */
export class Caller {
  private readonly agent: Agent;
  private attempts = 0;

  constructor(agent: Agent) {
    this.agent = agent;
  }

  /**
   * Reserves, calls the model and records the result. The reply is journalled before any of its calls runs, unless they
   * only read.
   */
  async attempt(request: Rendered, purpose: Purpose): Promise<ModelOutcome | News> {
    const { agent } = this;
    const { model, summarizer, plan } = agent.assignment;
    const news = await this.reserve(request, purpose);
    if (news) return news;
    if (purpose.advice) agent.transcript.add({ type: "agent.advised", text: purpose.advice });

    const { outcome, offRecording } = plan.replay
      ? await (purpose.summary ? replaySummary : replayStep)(agent, plan.replay.file)
      : { outcome: await this.call(purpose.summary ? summarizer : model, request), offRecording: false };

    const result = { attempt: this.attempts, outcome, offRecording };
    if (!purpose.summary && "reply" in outcome && onlyReads(outcome.reply)) agent.recorder.defer(result);
    else await agent.recorder.record(result);
    return outcome;
  }

  private async reserve({ body, hash, cap, images }: Rendered, purpose: Purpose): Promise<News | undefined> {
    const { agent } = this;
    const { recorder } = agent;
    if (recorder.recording) await recorder.recording;
    const deferred = recorder.takeDeferred();
    const command = {
      ...purpose,
      attempt: this.attempts + 1,
      cap,
      bytes: body.length,
      images,
      request: hash,
      landing: deferred,
    };
    for (;;) {
      if (agent.runtime.draining.aborted) {
        if (deferred) await recorder.record(deferred);
        await agent.leave({ kind: "drain" });
      }
      const answer = await agent.ask("reserve", command);
      if ("restate" in answer || "unread" in answer) return answer;
      if ("nanosLeft" in answer) {
        this.attempts++;
        recorder.nanosLeft = answer.nanosLeft;
        return undefined;
      }
      await sleep(Math.min(answer.waitMs, WAIT_MAX_MS), undefined, { signal: agent.runtime.revoked });
    }
  }

  private async call(model: Model, request: Rendered): Promise<ModelOutcome> {
    const { env, revoked, drafts } = this.agent.runtime;
    const unset = secretVariables(model).find((name) => !env[name]?.trim());
    if (unset) {
      const service = this.agent.assignment.pool === undefined ? "parent" : "worker";
      const message = `${unset} is not set where the ${service} service runs. Set it there.`;
      return { failure: { kind: "fatal", message }, charge: "none" };
    }
    const { run, id, assignment } = this.agent;
    const attempt = [run, id, assignment.epoch, this.attempts].join("/");
    const onDraft = (read: () => string): void => void drafts.set(attempt, read);
    const apiKey = model.apiKeyEnv && env[model.apiKeyEnv];
    return send(model, request, { apiKey, env, signal: revoked, onDraft }).finally(() => drafts.delete(attempt));
  }
}
