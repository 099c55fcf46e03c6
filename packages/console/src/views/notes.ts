import type { Moment } from "@errand/app/watch/trace";
import { clip, describeEvent, type Event, type FileRef, type Image } from "@errand/protocol";
import { idOf } from "./file-ids.ts";

/** An event in words. */
export interface Note extends Omit<Moment, "event"> {
  type: Event["type"];
  text: string;
  tone: "good" | "bad" | undefined;
  files: NamedFile[];
}

export interface NamedFile {
  path: string;
  /** What a link calls it. */
  id: string;
  size: number;
  /** Whose version it is, where that is known. */
  agent?: string;
}

/** An image that a model was shown. */
export type ShownImage = Pick<Image, "width" | "height"> & Pick<NamedFile, "id">;

export const named = (path: string, file: FileRef): NamedFile => ({ path, id: idOf(file), size: file.size });

export const shown = ({ file, width, height }: Image): ShownImage => ({ id: idOf(file), width, height });

/** The guard's bookkeeping. */
const ROUTINE: Event["type"][] = [
  "agent.created",
  "agent.queued",
  "agent.claimed",
  "agent.released",
  "agent.advised",
  "attempt.reserved",
  "attempt.settled",
  "call.requested",
  "call.reviewed",
  "call.started",
  "call.finished",
  "rows.queued",
  "rows.answered",
  "candidate.examined",
  "candidate.committing",
];

/** What every step has. */
const CONVERSATION: Event["type"][] = ["agent.prompted", "agent.told", "model.replied", "tool.answered"];

export const isRoutine = (event: Event): boolean => ROUTINE.includes(event.type) && !toneOf(event);

/** Briefs, reports, verdicts, refusals, and any other event that is not an everyday one. */
export const isNotable = (event: Event): boolean =>
  !(ROUTINE.includes(event.type) || CONVERSATION.includes(event.type)) || toneOf(event) === "bad";

export function noteOf({ event, ...place }: Moment, lengthMax = Infinity): Note {
  const text = clip(describeEvent(event), lengthMax);
  return {
    ...place,
    type: event.type,
    text,
    tone: toneOf(event),
    files: filesOf(event).map((file) => ({ ...file, agent: place.agent })),
  };
}

export function toneOf(event: Event): Note["tone"] {
  const badIf = (isBad: boolean | undefined): "bad" | undefined => (isBad ? "bad" : undefined);
  switch (event.type) {
    case "rows.answered":
      return badIf("problem" in event.result);
    case "run.ended":
      if (event.ending.status === "waiting") return undefined;
      return badIf("reason" in event.ending) ?? "good";
    case "candidate.judged":
      return badIf(event.verdict.kind !== "passed") ?? "good";
    case "agent.reported":
      return badIf(event.report.status !== "done") ?? "good";
    case "review.graded":
      return badIf(event.criteria.some(({ pass }) => !pass)) ?? "good";
    case "person.responded":
      return badIf(event.response.verb === "deny") ?? "good";
    case "tool.answered":
      return badIf(event.result.isError);
    case "agent.released":
      return badIf(event.why === "lost");
    case "run.stopping":
    case "reuse.refused":
    case "delegation.refused":
    case "model.failed":
    case "attempt.unconfirmed":
    case "call.lost":
      return "bad";
    default:
      return undefined;
  }
}

function filesOf(event: Event): NamedFile[] {
  if (event.type === "candidate.queued" || event.type === "review.started")
    return [named(event.candidate.path, event.candidate.file)];
  if (event.type === "tool.answered") return event.changes.flatMap(([path, ref]) => (ref ? named(path, ref) : []));
  return [];
}
