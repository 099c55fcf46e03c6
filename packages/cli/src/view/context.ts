import { type AgentSummary, type ContextSummary, count, dollars, oneLine, type RunSummary } from "@errand/protocol";
import { headedTable } from "./terminal.ts";

const BREAKS_SHOWN_MAX = 20;
/** Beyond this many agents, the workers are left to `--json`. */
const AGENTS_SHOWN_MAX = 40;

const CAUSES = { cut: "a cut", expiry: "expiry", unknown: "an unknown cause" };

export const percent = (share: number | null): string => (share === null ? "" : `${Math.round(100 * share)}%`);

/** What each agent's context has been through, and where its cache broke. */
export function renderContext({ agents: all }: RunSummary): string[] {
  const agents = all.length > AGENTS_SHOWN_MAX ? all.filter(({ role }) => role !== "worker") : all;
  const lines = headedTable(
    [["agent", "policy", "cuts", "summaries", "kept", "cache hits", "rules in last request"], ...agents.map(row)],
    2,
    6,
  );
  const breaks = agents.flatMap(({ id, context }) =>
    stretches(context.cacheBreaks.filter(({ tokens }) => tokens > 0)).map((stretch) => `${id}: ${stretch}`),
  );
  const more =
    breaks.length > BREAKS_SHOWN_MAX ? [`and ${breaks.length - BREAKS_SHOWN_MAX} more, which --json lists`] : [];
  return [...lines, ...breaks.slice(0, BREAKS_SHOWN_MAX), ...more];
}

function row({ id, context }: AgentSummary): string[] {
  const { policy, cuts, summaries, keptShare, cacheHitRate, rulesInLastRequest: rules } = context;
  const canary = rules === null ? "has none" : rules ? "yes" : "no";
  return [id, oneLine(policy), `${cuts}`, `${summaries}`, percent(keptShare), percent(cacheHitRate), canary];
}

/** Joins cache breaks that have the same cause at consecutive steps. */
function stretches(breaks: ContextSummary["cacheBreaks"]): string[] {
  const joined: (ContextSummary["cacheBreaks"][number] & { to: number })[] = [];
  for (const next of breaks) {
    const last = joined.at(-1);
    if (last?.cause !== next.cause || next.step > last.to + 1) joined.push({ ...next, to: next.step });
    else Object.assign(last, { to: next.step, tokens: last.tokens + next.tokens, usd: last.usd + next.usd });
  }
  return joined.map(({ step, to, cause, tokens, usd }) => {
    const when = to > step ? `steps ${step} to ${to}` : `step ${step}`;
    return `the cache broke at ${when}, by ${CAUSES[cause]}. ${count(tokens, "token")} missed it, for ${dollars(usd)} more.`;
  });
}
