import { existsSync, mkdtempSync, renameSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { detachedGroups, removeDetached } from "@errand/bus";
import { isFinal, UsageError } from "@errand/protocol";
import { embeddedVersion, isOlder } from "@errand/stack/durability";
import { stopStack } from "@errand/stack/embedded";
import type { Home } from "@errand/stack/home";
import { stopOrphanedNats } from "@errand/stack/nats";
import type { App } from "../app.ts";
import { listRuns } from "../list.ts";
import { Session } from "../session.ts";
import { PARTS, unpack } from "./archive.ts";

/** SQLite would apply these to whichever database has the name. */
const DATABASE_LOGS = ["results.db-journal", "results.db-wal", "results.db-shm"];

export interface Restoration {
  createdAt: string;
  runs: number;
  /** The runs that can be resumed. They may have gone further after the backup was made. */
  unfinished: string[];
  /** The folder, itself a home, that has what the home held before. */
  previous: string | null;
}

/** Replaces the home's state with a backup's. Nothing is deleted, and no restored run goes on by itself. */
export async function restore(app: App, path: string): Promise<Restoration> {
  const { createdAt, previous } = await install(app, app.resolve(path));
  // A stack that starts in this way stops the runs that were running.
  await using session = await Session.open(app);
  const { bus } = session;
  for (const [id, entry] of Object.entries(await detachedGroups(bus))) await removeDetached(bus, id, entry);
  const restoration: Restoration = { createdAt, runs: 0, unfinished: [], previous };
  for await (const { id, status } of listRuns(bus)) {
    restoration.runs++;
    if (status === "running" || !isFinal({ status })) restoration.unfinished.push(id);
  }
  return restoration;
}

async function install({ home, env }: App, file: string): Promise<Pick<Restoration, "createdAt" | "previous">> {
  home.create("stack");
  const draft = await mkdtemp(home.file("restoring-"));
  try {
    const { createdAt, nats } = await unpack(file, draft);
    const own = await embeddedVersion(env);
    if (isOlder(own, nats)) {
      throw new UsageError(
        `NATS ${nats} wrote this backup, and NATS ${own} may not read it, so nothing was changed. ` +
          "Name a nats-server that is as new in ERRAND_NATS_SERVER.",
      );
    }
    return { createdAt, previous: await whileDown(home, () => swap(home, draft)) };
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function whileDown<T>(home: Home, act: () => T): Promise<T> {
  for (;;) {
    await stopStack(home);
    // Another command may have started the stack again.
    const lock = home.lock(0);
    if (lock)
      return stopOrphanedNats(home)
        .then(act)
        .finally(() => lock.close());
  }
}

/** The bus leaves first and arrives last, so a restore that is cut off never pairs it with other records. */
function swap(home: Home, draft: string): string | null {
  const held = [...PARTS.toReversed(), ...DATABASE_LOGS].filter((part) => existsSync(home.file(part)));
  const previous = held.length > 0 ? mkdtempSync(home.file("before-restore-")) : null;
  if (previous) for (const part of held) renameSync(home.file(part), join(previous, part));
  for (const part of PARTS) if (existsSync(join(draft, part))) renameSync(join(draft, part), home.file(part));
  return previous;
}
