import { parse } from "@errand/bus";
import { type AttemptResult, count, type FileRef, inputHashOf, type ModelOutcome, Recording } from "@errand/protocol";
import { LRUCache } from "lru-cache";
import type { Agent } from "./agent.ts";

type Replayed = Pick<AttemptResult, "outcome" | "offRecording">;

const recordings = new LRUCache<string, Recording>({ max: 8 });

async function open({ workspace }: Agent, file: FileRef): Promise<Recording> {
  const recording = recordings.get(file.hash) ?? parse(Recording, JSON.parse(await workspace.blobs.get(file)));
  recordings.set(file.hash, recording);
  return recording;
}

const absent = (message: string): ModelOutcome => ({ failure: { kind: "fatal", message }, charge: "none" });

/**
 * The recorded reply for an agent's next step. `offRecording` says that the agent's input differs from the recorded
 * input.
 */
export async function replayStep(agent: Agent, file: FileRef): Promise<Replayed> {
  const steps = (await open(agent, file)).steps[agent.id] ?? [];
  const step = steps[agent.transcript.steps];
  if (step) {
    const { reply, charge, cue: inputHash } = step;
    return {
      outcome: { reply, charge },
      offRecording: inputHash !== undefined && inputHash !== inputHashOf(agent.transcript),
    };
  }
  const message = `the run has left its recording, which holds ${count(steps.length, "reply", "replies")} for ${agent.id}. Run it live, with --record for a new one.`;
  return { outcome: absent(message), offRecording: true };
}

export async function replaySummary(agent: Agent, file: FileRef): Promise<Replayed> {
  const outcome = (await open(agent, file)).summaries?.[agent.id]?.[agent.transcript.summariesMade];
  return { outcome: outcome ?? absent("The recording does not hold it."), offRecording: false };
}
