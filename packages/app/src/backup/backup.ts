import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, stat } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { messageOf, UsageError } from "@errand/protocol";
import { askStack } from "@errand/stack/control";
import { mirror } from "@errand/stack/snapshot";
import { shown } from "@errand/task";
import type { App } from "../app.ts";
import { Session } from "../session.ts";
import { type Manifest, PARTS, pack } from "./archive.ts";

const SNAPSHOT_WAIT_MS = 70_000;
const LOCK_WAIT_MS = 60_000;

export interface Backup {
  file: string;
  bytes: number;
  createdAt: string;
}

/** Writes the home's state to a new file, while its runs go on. */
export async function backUp(app: App, path: string): Promise<Backup> {
  const { home } = app;
  const file = app.resolve(path);
  if (!home.hasBus) throw new UsageError(`${shown(home.path)} has nothing to back up. ERRAND_HOME names another home.`);
  if (existsSync(file)) throw new UsageError(`${shown(file)} exists. Name a new file, such as errand.tar.gz.`);
  if (file.startsWith(home.path + sep)) throw new UsageError(`${shown(file)} is in the home. Name a file outside it.`);
  const draft = await mkdir(dirname(file), { recursive: true })
    .then(() => mkdtemp(`${file}.partial-`))
    .catch((cause: unknown) => {
      throw new UsageError(`Cannot write ${shown(file)}: ${messageOf(cause)}. Name another file.`, { cause });
    });
  try {
    const manifest = await copyBus(app, join(draft, "bus"));
    // Records are saved before their run is accepted, so a later copy has those of every run that the bus accepts.
    copyDatabase(home.file("results.db"), join(draft, "results.db"));
    await mirror(home.file("outputs"), join(draft, "outputs"));
    const [parts, archive] = [PARTS.filter((part) => existsSync(join(draft, part))), join(draft, "archive")];
    await pack(draft, parts, manifest, archive);
    await rename(archive, file);
    return { file, bytes: (await stat(file)).size, createdAt: manifest.createdAt };
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function copyBus(app: App, folder: string): Promise<Manifest> {
  await using session = await Session.open(app);
  const { bus, hasOwnStack } = session;
  if (!hasOwnStack) throw new UsageError("A stack of another build cannot be backed up. Run `errand down` first.");
  const nats = bus.nats.info?.version ?? "";
  // The second pass catches up with the first, which may be long, so that little is left for the pause.
  const store = app.home.file("bus");
  const since = await mirror(store, folder, await mirror(store, folder));
  await askStack(bus, { verb: "snapshot", folder, since }, SNAPSHOT_WAIT_MS);
  return { version: 1, createdAt: new Date().toISOString(), nats };
}

function copyDatabase(from: string, to: string): void {
  if (!existsSync(from)) return;
  using database = new DatabaseSync(from);
  database.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
  database.prepare("VACUUM INTO ?").run(to);
}
