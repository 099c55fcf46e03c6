export { Blobs } from "./blobs.ts";
export { Catalog } from "./catalog.ts";
export { type Address, Bus, BusError, Refusal } from "./connection.ts";
export { discover, Process } from "./discovery.ts";
export { parse, Unreadable, unseal } from "./envelope.ts";
export { askGuard, type GuardRequest, serveGuard } from "./guard.ts";
export { answerAsHolder, pingHolder, revokeClaim } from "./holders.ts";
export { type Appended, Journal } from "./journal.ts";
export { type Permissions, permissionsOf } from "./permissions.ts";
export { agentQueue, candidateQueue, enqueue, joinQueue } from "./queue.ts";
export type { Service, ServiceContext } from "./service.ts";
export { createStreams } from "./streams.ts";

/** Logs and metrics are slow to load, and a client needs neither. */
export const runService: typeof import("./service.ts").runService = async (service, options) =>
  (await import("./service.ts")).runService(service, options);
export { COMPACTION_ROOM_BYTES, compactFiles, measureFiles } from "./compaction.ts";
export { eraseJournal, eraseRest } from "./erasure.ts";
export { Memory } from "./memory.ts";
export { ScriptShelf } from "./scripts.ts";
export { type Kept, Shelf } from "./shelf.ts";
