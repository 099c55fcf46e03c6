import { clip, parseExactly, type ReplyTurn } from "@errand/protocol";
import type { Agent } from "./agent.ts";

/** After this many replies with the same failing call the model is warned, and after `STOPPED_AT` the agent is stopped. */
const TOLD_AT = 3;
const STOPPED_AT = 5;
const QUOTE_MAX = 300;

interface Made {
  name: string;
  /** Equal for two calls that have the same tool, arguments and result. */
  identity: string;
  error: string | undefined;
}

/** Deals with a call that keeps failing in the same way, if the last reply made it again. */
export async function handleRepetition(agent: Agent): Promise<void> {
  const { recent, unseen } = agent.transcript;
  const results = recent.at(-1)?.results ?? [];
  const wasTold = unseen.length > results.length;
  const repeated = !wasTold && results.some(({ isError }) => isError) && mostRepeated(recent);
  if (!repeated || repeated.times < TOLD_AT) return;

  const { times, name, error = "" } = repeated;
  const what = `the same call to ${clip(name, 80)} ${times} times, and it failed alike each time`;
  if (times < STOPPED_AT) {
    return agent.tell(`You have made ${what}. Change the call or do something else, or your work will be stopped.`);
  }
  // If the run is resumed, or the worker sent back, the model is asked afresh.
  agent.tell(`Your work was stopped, as you made ${what}.`);
  return agent.leave({
    kind: "repeating",
    detail: `${agent.id} kept repeating a failing call. It made ${what}: ${JSON.stringify(clip(error, QUOTE_MAX))}`,
  });
}

/**
 * The last reply's failed call that has been repeated most. A new successful call may have changed things, so it resets
 * the counts.
 */
function mostRepeated(recent: readonly ReplyTurn[]): (Made & { times: number }) | undefined {
  const succeeded = new Set<string>();
  const failures = new Map<string, number>();
  let failed: Made[] = [];
  for (const turn of recent) {
    const made = callsOf(turn);
    const known = succeeded.size;
    for (const { identity, error } of made) if (error === undefined) succeeded.add(identity);
    if (succeeded.size > known) failures.clear();
    failed = made.filter(({ error }) => error !== undefined);
    for (const identity of new Set(failed.map((call) => call.identity)))
      failures.set(identity, (failures.get(identity) ?? 0) + 1);
  }
  const counted = failed.map((call) => ({ ...call, times: failures.get(call.identity) ?? 0 }));
  return counted.sort((a, b) => b.times - a.times)[0];
}

function callsOf({ reply, results }: ReplyTurn): Made[] {
  return results.map(({ text, isError }, index) => {
    const { name = "", arguments: written = "" } = reply.calls[index] ?? {};
    return { name, identity: JSON.stringify([name, canonical(written), text]), error: isError ? text : undefined };
  });
}

/** A call's arguments without their spacing and order of keys, which a model varies to no effect. */
function canonical(written: string): string {
  try {
    return JSON.stringify(Object.entries(parseExactly(written) as object).sort(([a], [b]) => a.localeCompare(b)));
  } catch {
    return written;
  }
}
