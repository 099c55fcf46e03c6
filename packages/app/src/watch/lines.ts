import { clip, describeEvent, type Event, oneLine, type ToolCall } from "@errand/protocol";

const CALL_LENGTH_MAX = 70;
const PROGRESS_LINE_MAX = 160;
const LLM_CALL = /\bllm\.\w+$/;

/** A call's name and the argument that says most about it. */
export function describeCall({ name, arguments: written }: ToolCall): string {
  let telling: unknown;
  try {
    const args = JSON.parse(written);
    telling = args.task ?? args.pattern ?? args.path ?? args.glob ?? args.status;
  } catch {
    // A call whose arguments do not parse is shown by its name alone.
  }
  return oneLine(clip(typeof telling === "string" ? `${name} ${telling}` : name, CALL_LENGTH_MAX));
}

/** The few events that tell how a run is going, a line each. */
export function progressLine(event: Event): string | undefined {
  // A cell can make thousands of calls, so only their failures are told.
  if (
    (event.type === "model.replied" || event.type === "agent.reported" || event.type === "candidate.judged") &&
    LLM_CALL.test(event.agent)
  )
    return undefined;
  switch (event.type) {
    case "model.replied":
      return `${event.agent}: ${event.reply.calls.map(describeCall).join("; ") || "replied with no call"}`;
    case "model.failed":
    case "model.switched":
    case "delegation.refused":
    case "agent.reported":
    case "candidate.judged":
    case "review.graded":
    case "recording.left":
    case "call.lost":
    case "person.asked":
    case "person.responded":
      return `${event.agent}: ${oneLine(clip(describeEvent(event), PROGRESS_LINE_MAX))}`;
    case "context.summarized":
      return event.problem && `${event.agent}: ${oneLine(clip(describeEvent(event), PROGRESS_LINE_MAX))}`;
    case "reuse.missed":
    case "reuse.passed":
    case "reuse.refused":
    case "script.judged":
      return oneLine(clip(describeEvent(event), PROGRESS_LINE_MAX));
    case "run.unstaffed":
      return describeEvent(event);
    case "agent.released":
      return event.why === "lost" ? `${event.agent}: ${describeEvent(event)}` : undefined;
    default:
      return undefined;
  }
}

/** Under `--step`: each request's size and cost, what the model said, and each result. The calls are put as questions. */
export function stepLine(event: Event, replayed: boolean): string | undefined {
  switch (event.type) {
    case "attempt.reserved":
    case "attempt.settled":
      return `${event.agent}: ${describeEvent(event)}${replayed ? " (replayed)" : ""}`;
    case "tool.answered":
      return `${event.agent}: ${oneLine(clip(describeEvent(event), PROGRESS_LINE_MAX))}`;
    case "model.replied":
      return event.reply.text ? `${event.agent}: said: ${oneLine(event.reply.text)}` : undefined;
    case "person.asked":
    case "person.responded":
      return undefined;
    default:
      return progressLine(event);
  }
}
