export {
  activeMs,
  agentOf,
  type Config,
  clip,
  committed,
  count,
  describeClosedItem,
  describeEvent,
  type Event,
  FileRef,
  type InboxItem,
  inboxOf,
  isFinal,
  isLongNumber,
  messageOf,
  type Plan,
  parseExactly,
  Response as PersonResponse,
  ROOT_AGENT,
  type Run,
  RunId,
  type RunSummary,
  splitItemId,
  summarize,
  summarizeAgent,
  TaskLimits,
  type ToolCall,
  toUsd,
  UsageError,
  withLimits,
} from "@errand/protocol";
export { BatchBoard, type BatchGlance } from "./batches.ts";
export { RunBoard, type RunRow } from "./board.ts";
export type { Activity, Span } from "./lane.ts";
export type { ModelCall } from "./model-calls.ts";
export type { RebuiltRequest, RequestAddress, RunRecord } from "./requests.ts";
export { StepCounter } from "./steps.ts";
export { type Balance, type Moment, Trace, type Track } from "./trace.ts";
