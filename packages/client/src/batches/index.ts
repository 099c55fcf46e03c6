export { BatchHandle, batchIdOf, type Draft, type Item } from "./batch.ts";
export { cancelBatch } from "./cancel.ts";
export { Driver, type Starter } from "./driver.ts";
export { listEach } from "./each.ts";
export { EachTask, withJob } from "./each-task.ts";
export {
  goesOn,
  hasBrokenDown,
  hasPassed,
  isAtOwnLimit,
  isRemoved,
  isUnfinished,
  judged,
  resumeCommand,
  summarizeBatch,
  survey,
  tallyOf,
  unstarted,
} from "./results.ts";
