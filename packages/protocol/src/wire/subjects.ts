/** The users of the bus. Parents and workers send the same commands, as "agent". */
export const ROLES = ["client", "host-guard", "parent", "worker", "validator", "gateway"] as const;
export type Role = (typeof ROLES)[number];
export type ServiceName = Exclude<Role, "client">;

/** A stream and the prefix of its subjects. */
export interface Stream {
  name: string;
  subject: string;
}

const stream = (word: string): Stream => ({ name: `ERRAND_${word.toUpperCase()}`, subject: `errand.${word}` });

export const STREAMS = {
  /** `.RUN`. It is the first of the streams that `journalStream` names. */
  journal: stream("journal"),
  /**
   * `.RUN.HASH.CHUNK`, and the mounts that runs share. Hidden checks have a stream of their own, which only the
   * validator may read.
   */
  files: stream("files"),
  hidden: stream("hidden"),
  /** Work queues: `.all`, `.POOL`, `.all` */
  parents: stream("parents"),
  workers: stream("workers"),
  candidates: stream("candidates"),
  /** Derived from the journal: run ids in order of starting, `.RUN` for its last summary, `.RUN` while it runs. */
  index: stream("index"),
  summaries: stream("summaries"),
  live: stream("live"),
  /** `.NAME.PATH`, each as a hash. It holds the latest of each file. */
  memory: stream("memory"),
  /** `.RUN`, for a run that is not running and has something in its inbox. */
  asking: stream("asking"),
  /**
   * Each of these streams holds the latest value of each name: saved scripts, the budget ledgers of batches and days,
   * and batches' records.
   */
  scripts: stream("scripts"),
  ledgers: stream("purses"),
  batches: stream("batches"),
  /** The latest value of each of the gateway's cursors, pending deliveries and schedules. */
  gateway: stream("gateway"),
} as const;

export const journalStream = (index: number): Stream => (index === 0 ? STREAMS.journal : stream(`journal_${index}`));

export const SUBJECTS = {
  guard: (sender: string, command: string, guard: string): string => `errand.guard.${sender}.${command}.${guard}`,
  /** Where the server announces what it has appended to a journal. */
  appended: (run: string): string => `errand.appended.${run}`,
  guards: "errand.guards",
  leaseOwner: (owner: string, verb: string): string => `errand.holder.${owner}.${verb}`,
  stack: (verb: string): string => `errand.stack.${verb}`,
  inbox: (role: Role): string => `_INBOX.${role}`,
} as const;
