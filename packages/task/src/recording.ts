import {
  type Charge,
  type Event,
  inputHashOf,
  isEntry,
  type Model,
  messageOf,
  type Plan,
  Recording,
  Transcript,
  UsageError,
} from "@errand/protocol";
import { readText } from "./decode.ts";
import { explain } from "./explain.ts";
import { shown } from "./paths.ts";

export async function readRecording(path: string): Promise<Recording> {
  const text = await readText(path);
  try {
    const result = explain(Recording, JSON.parse(text));
    if ("value" in result) return result.value;
    throw new Error(
      result.problems.slice(0, 1).map(({ at, message }) => `${at.join(".")}: ${message.split(". ")[0]}`)[0],
    );
  } catch (cause) {
    throw new UsageError(`${shown(path)} is not a recording (${messageOf(cause)}). Make one with --record.`, {
      cause,
    });
  }
}

/** Picks the models' replies out of a run's journal. It keeps their prices, and neither addresses, headers nor keys. */
export async function recordingOf({ lineup, replay, rows }: Plan, events: AsyncIterable<Event>): Promise<Recording> {
  const agents = new Map<string, { transcript: Transcript; charge: Charge }>();
  const steps: Recording["steps"] = {};
  const summaries: Recording["summaries"] = {};
  for await (const event of events) {
    if (!("agent" in event)) continue;
    const agent = agents.get(event.agent) ?? { transcript: new Transcript(), charge: "unknown" };
    agents.set(event.agent, agent);
    if (event.type === "attempt.settled") agent.charge = event.usage ?? "none";
    if (event.type === "attempt.unconfirmed") agent.charge = "unknown";
    if (event.type === "model.replied") {
      const own = steps[event.agent] ?? [];
      own.push({ cue: inputHashOf(agent.transcript), reply: event.reply, charge: agent.charge });
      steps[event.agent] = own;
    }
    if (event.type === "context.summarized") {
      const { text, problem } = event;
      const said = problem ? { failure: { kind: "fatal", message: problem } as const } : { reply: { text, calls: [] } };
      summaries[event.agent] = [...(summaries[event.agent] ?? []), { ...said, charge: agent.charge }];
    }
    if (isEntry(event)) agent.transcript.add(event);
  }
  const portable = ({
    provider,
    platform,
    model,
    price,
    contextWindow,
    maxOutputTokens,
    vision,
    effort,
  }: Model): Model => ({
    provider,
    platform,
    model,
    price,
    contextWindow,
    maxOutputTokens,
    vision,
    effort,
  });
  const allPortable = (models: Record<string, Model> | undefined): Record<string, Model> | undefined =>
    models && Object.fromEntries(Object.entries(models).map(([name, model]) => [name, portable(model)]));
  return {
    format: "errand-recording",
    version: 1,
    note: replay?.note,
    lineup: {
      parent: portable(lineup.parent),
      pools: lineup.pools.map((pool) => ({ ...pool, model: portable(pool.model) })),
      summarizers: allPortable(lineup.summarizers),
      judges: allPortable(lineup.judges),
    },
    seed: rows?.seed,
    steps,
    summaries: Object.keys(summaries).length > 0 ? summaries : undefined,
  };
}
