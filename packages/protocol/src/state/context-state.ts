import { z } from "zod";
import type { EventOf } from "../stored/events.ts";
import type { Model } from "../stored/model.ts";
import { costOf, inputTokens, toUsd, type Usage } from "../stored/money.ts";
import { type Agent, type Attempt, BreakCause, type ContextState, type Run } from "./state.ts";

const MINUTE_MS = 60_000;
/** Caches hold whole blocks, so a little of the last request is always read afresh. */
const MISS_TOKENS_MIN = 256;
const MISS_SHARE_MIN = 0.1;

export const newContextState = (): ContextState => ({
  cuts: 0,
  tokensCut: 0,
  summaries: 0,
  summaryProblem: undefined,
  overflowed: false,
  rules: { heard: 0, inSystem: false, restated: false, inLastRequest: false },
  lastRequest: undefined,
  breaks: [],
});

/**
 * Notes whether an agent has been told the rules. The prompt's text is searched, so that the answer does not rest on
 * the sender's word.
 */
export function noteRules(
  run: Run,
  { context: { rules } }: Agent,
  event: EventOf<"agent.prompted" | "agent.told">,
): void {
  const { text = "" } = run.rules;
  rules.heard = Math.max(rules.heard, event.rules ?? 0);
  if (event.type === "agent.prompted") rules.inSystem = event.system.includes(text);
  else if (event.rules !== undefined) rules.restated = event.text.includes(text);
}

export function noteReanchor(run: Run, text: string | undefined): void {
  for (const { context, phase } of text === run.rules.text ? [] : run.agents.values()) {
    const inLastRequest = phase === "finished" && context.rules.inLastRequest;
    context.rules = { heard: context.rules.heard, inSystem: false, restated: false, inLastRequest };
  }
  run.rules = { text, revision: run.rules.revision + 1 };
}

export function noteEdit({ context, measured }: Agent, { cut, tokens, shedBytes }: EventOf<"context.edited">): void {
  if (!cut) return;
  context.cuts++;
  context.tokensCut += tokens.before - tokens.after;
  context.overflowed = false;
  context.rules.restated = false;
  // Whatever replaces the bytes that were cut counts as new in the next reservation.
  if (measured) measured.bytes -= shedBytes;
}

const cacheLifeMs = ({ provider }: Model): number => (provider === "openai" ? 30 : 5) * MINUTE_MS;

/**
 * A request should read the whole of the previous request from the cache. If it did not, this notes the cause and the
 * cost.
 */
export function noteCacheUse({ agent, at, step, cuts }: Attempt, usage: Usage): void {
  const { context, tokens, model } = agent;
  const last = context.lastRequest;
  context.lastRequest = { at, cuts, input: inputTokens(usage) };
  if (!last) return;
  const isCached = tokens.cacheRead + tokens.cacheWrite > 0;
  const missed = isCached ? Math.max(0, Math.min(last.input, inputTokens(usage)) - usage.cacheRead) : 0;
  const cause = cuts > last.cuts ? "cut" : at - last.at > cacheLifeMs(model) ? "expiry" : "unknown";
  if (cause !== "cut" && missed <= Math.max(MISS_TOKENS_MIN, MISS_SHARE_MIN * last.input)) return;
  const written = Math.min(missed, usage.cacheWrite);
  const unbroken: Usage = {
    ...usage,
    cacheRead: usage.cacheRead + missed,
    cacheWrite: usage.cacheWrite - written,
    uncachedInput: usage.uncachedInput - (missed - written),
  };
  const nanos = Math.max(0, costOf(usage, model.price) - costOf(unbroken, model.price));
  context.breaks.push({ step, cause, tokens: missed, nanos });
}

/** Public, as part of a run's summary. */
export const ContextSummary = z.object({
  policy: z.string(),
  cuts: z.int(),
  summaries: z.int(),
  keptShare: z.number(),
  rulesInLastRequest: z.boolean().nullable(),
  cacheHitRate: z.number().nullable(),
  cacheBreaks: z.array(z.object({ step: z.int(), cause: BreakCause, tokens: z.int(), usd: z.number() })),
});
export type ContextSummary = z.infer<typeof ContextSummary>;

export function summarizeContext(run: Run, agent: Agent, policy: string): ContextSummary {
  const { cuts, summaries, tokensCut, lastRequest, rules, breaks } = agent.context;
  const kept = lastRequest?.input ?? 0;
  const input = inputTokens(agent.tokens);
  return {
    policy,
    cuts,
    summaries,
    keptShare: tokensCut > 0 ? kept / (kept + tokensCut) : 1,
    rulesInLastRequest: run.rules.text === undefined ? null : rules.inLastRequest,
    cacheHitRate: input > 0 ? agent.tokens.cacheRead / input : null,
    cacheBreaks: breaks.map(({ nanos, ...rest }) => ({ ...rest, usd: toUsd(nanos) })),
  };
}
