import { LATEST_LAYOUT, loadImages, renderRequest, Serializer } from "@errand/models";
import { digest, repliedWith, type Summarized, summarizedBy, withFooter } from "@errand/protocol";
import type { Agent } from "./agent.ts";
import { Caller } from "./caller.ts";
import { advice } from "./context/account.ts";
import { PolicyError } from "./context/cut.ts";
import { shapeContext } from "./context/shape.ts";
import { requestFor, type SummaryRequest } from "./context/summaries.ts";
import { restatement } from "./prompts.ts";

/** Gets an agent's next reply. */
export class StepRunner {
  private readonly agent: Agent;
  private readonly caller: Caller;
  private readonly serializer = new Serializer();
  /** The provider has refused the current request as too long. */
  private overflowed: boolean;

  constructor(agent: Agent) {
    this.agent = agent;
    this.caller = new Caller(agent);
    this.overflowed = agent.assignment.overflowed;
  }

  async step(): Promise<void> {
    const { agent, caller } = this;
    const { transcript, recorder } = agent;
    // A request that has gone out is sent again unchanged, even by another process after a takeover.
    const isSettled = (): boolean => transcript.advised || transcript.isPaused;
    for (;;) {
      if (this.overflowed || (!isSettled() && agent.stepsLeft > 0)) await this.shape();
      const footer =
        isSettled() || agent.assignment.role === "llm" ? undefined : advice(agent.stepsLeft, recorder.nanosLeft);
      const { system, tools, turns } = transcript;
      const base64 = await loadImages(turns, agent.workspace.blobs);
      const request = { system, tools, turns: withFooter(turns, footer), base64, maxOutputTokens: recorder.cap };
      const rendered = renderRequest(agent.assignment.model, request, LATEST_LAYOUT, this.serializer);
      const outcome = await caller.attempt(rendered, { advice: footer });

      if ("reply" in outcome) return transcript.add(repliedWith(outcome));
      if ("unread" in outcome) {
        agent.note(outcome.unread);
        continue;
      }
      if ("restate" in outcome) {
        agent.rules = outcome.restate;
        agent.note({ type: "agent.told", text: restatement(agent.rules), rules: agent.rules.revision });
        continue;
      }
      const { kind, message } = outcome.failure;
      if (kind === "malformed") agent.tell(`Your last call was thrown out: ${message}`);
      this.overflowed = kind === "overflow";
    }
  }

  private async shape(): Promise<void> {
    const { agent, overflowed } = this;
    const { policy } = agent.assignment.context;
    this.overflowed = false;
    try {
      if ((await shapeContext(agent, overflowed, (request) => this.summarize(request))) || !overflowed) return;
    } catch (error) {
      if (!(error instanceof PolicyError)) throw error;
      await agent.leave({ kind: "policy", detail: `The context policy "${policy}" ${error.message}` });
    }
    await agent.leave({
      kind: "stuck",
      detail:
        `${agent.id}'s request is too long for its model, and the context policy "${policy}" found nothing more to cut. ` +
        "Choose another context.policy, or a model with a larger window.",
    });
  }

  /** Gets a summary. A summary that was paid for before a takeover is used again. */
  private async summarize({ prompt, bytesMax }: SummaryRequest): Promise<Summarized> {
    const { transcript, workspace, assignment } = this.agent;
    const text = JSON.stringify(prompt);
    const made = transcript.summaries.find(({ of, problem }) => !problem && of === digest(text));
    if (made) return made;
    const summary = { prompt: await workspace.blobs.put(text), bytesMax };
    const request = renderRequest(assignment.summarizer, requestFor(prompt, assignment.summarizer));
    for (;;) {
      const outcome = await this.caller.attempt(request, { summary });
      const summarized = "charge" in outcome && summarizedBy(outcome, summary);
      if (!summarized) continue;
      transcript.add(summarized);
      return summarized;
    }
  }
}
