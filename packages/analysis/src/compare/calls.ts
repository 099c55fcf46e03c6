import {
  agentOf,
  type Commit,
  modelName,
  modelOfAttempt,
  publicRoleOf,
  type Run,
  type Tokens,
  toUsd,
} from "@errand/protocol";

/** One request to a provider. */
export interface Call {
  agent: string;
  role: string;
  model: string;
  /** The agent's step that it was made for. A retry and a summary share the number of that step. */
  step: number;
  purpose: "step" | "summary";
  startedAt: string;
  seconds: number | undefined;
  /** Undefined where the provider reported none. */
  tokens: Tokens | undefined;
  usd: number;
  unconfirmedUsd: number;
}

/** Every request on a run's bill, in the order sent. */
export async function callsOf(run: Run, commits: AsyncIterable<{ commit: Commit }>): Promise<Call[]> {
  const calls = new Map<string, Call>();
  const replies = new Map<string, number>();
  for await (const { commit } of commits) {
    for (const event of commit.events) {
      if (event.type === "model.replied") replies.set(event.agent, (replies.get(event.agent) ?? 0) + 1);
      // The journal may have grown since the run's state was read.
      if (event.type === "attempt.reserved" && run.agents.has(event.agent)) {
        const agent = agentOf(run, event.agent);
        calls.set(event.attempt, {
          agent: agent.id,
          role: publicRoleOf(agent),
          model: modelName(modelOfAttempt(agent, event)),
          step: (replies.get(agent.id) ?? 0) + 1,
          purpose: event.summary ? "summary" : "step",
          startedAt: new Date(commit.at).toISOString(),
          seconds: undefined,
          tokens: undefined,
          usd: 0,
          unconfirmedUsd: toUsd(event.nanos),
        });
      }
      const call = event.type === "attempt.settled" && calls.get(event.attempt);
      if (call)
        Object.assign(call, {
          seconds: event.ms / 1000,
          tokens: event.usage,
          usd: toUsd(event.nanos),
          unconfirmedUsd: 0,
        });
    }
  }
  return [...calls.values()];
}
