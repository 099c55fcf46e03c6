export { Blobs } from "./blobs.ts";
export { followUpsOf, markBranch } from "./branches.ts";
export { Catalog } from "./catalog.ts";
export { decodeMessage, parse, Unreadable } from "./codec.ts";
export { COMPACTION_ROOM_BYTES, compactFiles, measureFiles } from "./compaction.ts";
export { type Address, Bus, BusError, Refusal } from "./connection.ts";
export { discover, Process } from "./discovery.ts";
export { readDrafts, serveDrafts } from "./drafts.ts";
export { eraseJournal, eraseRest } from "./erasure.ts";
export { askGuard, type GuardRequest, serveGuard } from "./guard.ts";
export { type Appended, Journal } from "./journal.ts";
export { readJournalLayout, splitJournal } from "./journal-streams.ts";
export { KeyValueStore, type Versioned } from "./key-value.ts";
export { LeaseOwner, type Pong, pingLeaseOwner, revokeLease } from "./leases.ts";
export { Memory } from "./memory.ts";
export { type Permissions, permissionsOf } from "./permissions.ts";
export { cpuTicksOf, stateOfProcess } from "./process-identity.ts";
export { agentQueue, candidateQueue, enqueue, joinQueue } from "./queue.ts";
export { retry } from "./retry.ts";
export { ScriptStore } from "./scripts.ts";
export type { Service, ServiceContext, ServiceOptions } from "./service.ts";
export { createStreams } from "./streams.ts";

/** Logs and metrics are slow to load, and a client needs neither. */
export const runService: typeof import("./service.ts").runService = async (service, options) =>
  (await import("./service.ts")).runService(service, options);
export { addDetached, type DetachedEntry, detachedGroups, removeDetached } from "./groups/detached.ts";
export { Group, type GroupDraft, type GroupItem, groupIdOf, strongerHalt } from "./groups/group.ts";
export { Heartbeat, SILENCE_MS } from "./groups/heartbeat.ts";
export { endOfJournals, readJournals } from "./journals.ts";
export { storedMounts, storeMount } from "./mounts.ts";
export { keepSpend, readPastSpend } from "./past-spend.ts";
