import { parse } from "@errand/bus";
import { count, cueOf, type FileRef, type Outcome, Recording } from "@errand/protocol";
import { LRUCache } from "lru-cache";
import type { Agent } from "./agent.ts";

const recordings = new LRUCache<string, Recording>({ max: 8 });

/** The recorded reply for an agent's next step, whatever it has been sent, and whether that is what was recorded. */
export async function replayStep(agent: Agent, file: FileRef): Promise<{ outcome: Outcome; offRecording: boolean }> {
  const recording = recordings.get(file.hash) ?? parse(Recording, JSON.parse(await agent.workspace.blobs.get(file)));
  recordings.set(file.hash, recording);
  const steps = recording.steps[agent.id] ?? [];
  const step = steps[agent.transcript.steps];
  if (step)
    return { outcome: { reply: step.reply, charge: step.charge }, offRecording: step.cue !== cueOf(agent.transcript) };
  const message = `the run has left its recording, which holds ${count(steps.length, "reply", "replies")} for ${agent.id}. Run it live, with --record for a new one.`;
  return { outcome: { failure: { kind: "fatal", message }, charge: "none" }, offRecording: true };
}
