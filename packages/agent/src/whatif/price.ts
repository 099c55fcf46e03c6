import {
  type ContextSetting,
  costOf,
  type FileRef,
  inputTokens,
  type Model,
  type Nanos,
  noTokens,
  Tokens,
  Transcript,
  type Usage,
  UsageError,
} from "@errand/protocol";
import { accountOf } from "../context/account.ts";
import { PolicyError } from "../context/cut.ts";
import { policyOf } from "../context/policies.ts";
import { propose, type Summarizer } from "../context/propose.ts";
import type { Policy } from "../context/size.ts";
import { requestBytes } from "../context/view.ts";
import type { History, Step } from "./history.ts";
import { Meter } from "./meter.ts";

/** A summary that was never written is taken to be this share of its turns, within these bounds in tokens. */
const SUMMARY = { share: 0.1, least: 50, most: 2000 };

export interface Variant {
  history: History;
  model: Model;
  context: ContextSetting;
}

export interface Pricing {
  nanos: Nanos;
  tokens: Tokens;
  cuts: number;
  summaries: number;
  /** In tokens. */
  largestRequest: number;
  /** How many requests would not have fitted the model's window. */
  overflows: number;
}

/** What a run's agents would have cost with the same replies. The policies really run; no model is called. */
export async function priceUnder(variants: Variant[], read: (module: FileRef) => Promise<string>): Promise<Pricing> {
  const total: Pricing = { nanos: 0, tokens: noTokens(), cuts: 0, summaries: 0, largestRequest: 0, overflows: 0 };
  const prefixes = new Map<string, Transcript>();
  for (const variant of variants) {
    const rerun = new Rerun(variant, policyOf(variant.context, "whatif", read), total, prefixes);
    try {
      for (const step of variant.history.steps) await rerun.take(step);
    } catch (error) {
      throw error instanceof PolicyError
        ? new UsageError(`The context policy "${variant.context.policy}" ${error.message}`)
        : error;
    }
  }
  return total;
}

/**
 * Replays one agent's steps under a variant. As long as its requests match those really sent, it uses the provider's
 * real figures.
 */
class Rerun {
  private readonly transcript = new Transcript();
  private readonly variant: Variant;
  private readonly policy: Policy;
  private readonly total: Pricing;
  /** What siblings have left in the cache, by model and system text. */
  private readonly prefixes: Map<string, Transcript>;
  private readonly meter: Meter;
  private last: Transcript | undefined;
  private isAsSent: boolean;

  constructor(variant: Variant, policy: Policy, total: Pricing, prefixes: Map<string, Transcript>) {
    const { history, model } = variant;
    this.variant = variant;
    this.policy = policy;
    this.total = total;
    this.prefixes = prefixes;
    this.meter = new Meter(history, model);
    this.isAsSent = model.provider === history.model.provider && model.model === history.model.model;
  }

  async take(step: Step): Promise<void> {
    const { transcript, total, meter } = this;
    const { model } = this.variant;
    for (const entry of step.entries) transcript.add(entry);
    const wasCut = await this.shape(step, false);
    const isRefused = this.isAsSent && step.sent?.overflowed === true;
    const isCut = (isRefused && (await this.shape(step, true))) || wasCut;
    if (step.advice) transcript.add({ type: "agent.advised", text: step.advice });

    const { sent, reply } = step;
    this.isAsSent &&= sent?.bytes === requestBytes(transcript) && sent.wasCut === isCut;
    const output =
      sent?.usages.at(-1)?.output ??
      Math.ceil(
        meter.rate *
          Buffer.byteLength(reply.reply.text + reply.reply.calls.map((call) => call.name + call.arguments).join("")),
      );
    const family = `${model.model} ${transcript.system}`;
    const usages =
      this.isAsSent && sent?.usages.length
        ? sent.usages
        : [meter.measure(transcript, this.last ?? this.prefixes.get(family), output)];
    for (const usage of usages) this.charge(usage, model);
    const input = Math.max(...usages.map(inputTokens));
    total.largestRequest = Math.max(total.largestRequest, input);
    if (input + output > model.contextWindow || (isRefused && !isCut)) total.overflows++;

    this.last = transcript.copy();
    if (transcript.steps === 0) this.prefixes.set(family, Object.assign(transcript.copy(), { turns: [] }));
    transcript.add({ ...reply, input });
  }

  /** @returns whether the policy cut anything */
  private async shape(step: Step, overflow: boolean): Promise<boolean> {
    const { transcript, policy } = this;
    const { history, model, context } = this.variant;
    if (transcript.isPaused) return false;
    const situation = { model, overflow, options: context.options, stepsLeft: history.stepLimit - transcript.steps };
    const { tools, edit } = await propose(transcript, policy, situation, this.summarizer(step));
    if (tools) transcript.add({ type: "agent.prompted", system: transcript.system, tools });
    if (!edit) return false;
    const { cut, pieces, tokens } = edit;
    const account = cut ? (step.account ?? accountOf([])) : undefined;
    transcript.add({
      type: "context.edited",
      policy: context.policy,
      cut,
      pieces,
      tokens,
      account,
      changes: [],
      shedBytes: 0,
    });
    if (cut) this.total.cuts++;
    return cut;
  }

  private summarizer(step: Step): Summarizer {
    const { transcript, meter, variant } = this;
    const model = variant.history.summarizer ?? variant.model;
    return {
      room: model.contextWindow - model.maxOutputTokens,
      write: async ({ prompt, bytesMax }) => {
        const isOwn = this.isAsSent && variant.context.policy === variant.history.context.policy;
        const real = isOwn ? step.summaries[transcript.summaries.length] : undefined;
        const uncachedInput = Math.ceil(meter.rate * Buffer.byteLength(prompt.system + prompt.text));
        const output = Math.ceil(
          Math.min(SUMMARY.most, Math.max(SUMMARY.least, SUMMARY.share * uncachedInput), meter.rate * bytesMax),
        );
        const { text, problem, usage } = real ?? {
          text: ".".repeat(output / meter.rate),
          usage: { ...noTokens(), uncachedInput, output },
        };
        if (usage) this.charge(usage, model);
        this.total.summaries++;
        transcript.add({ type: "context.summarized", of: "", text, problem });
        return { text, problem };
      },
    };
  }

  private charge(usage: Usage, { price }: Model): void {
    this.total.nanos += costOf(usage, price);
    for (const kind of Tokens.keyof().options) this.total.tokens[kind] += usage[kind];
  }
}
