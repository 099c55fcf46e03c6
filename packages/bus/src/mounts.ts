import { type Mount, type Mounted, MountIndex, STREAMS } from "@errand/protocol";
import pMap from "p-map";
import { Blobs } from "./blobs.ts";
import type { Bus } from "./connection.ts";
import { appendAfter, getMessage, listSubjects, purge } from "./streams.ts";

// A mount is stored once among the files, under a name that no run can have. Each run that uses the mount has a claim
// among its own files, and a mount with no claim is deleted.
const { files } = STREAMS;
const SHARED = "_mounts";
const CLAIM = "mount";
const PACKS_AT_ONCE = 4;

const blobsOf = (bus: Bus, { index }: Mount): Blobs => new Blobs(bus, `${SHARED}.${index.hash}`);

const exists = async (bus: Bus, pattern: string): Promise<boolean> =>
  (await getMessage(bus, files, { seq: 1, next_by_subj: `${files.subject}.${pattern}` })) !== null;

export const storedMounts = (bus: Bus, mounts: Mount[] = []): Mounted[] =>
  mounts.map((mount) => ({ ...mount, blobs: blobsOf(bus, mount) }));

/** Claims a mount for a run, and stores the mount unless it is there already. */
export async function storeMount(bus: Bus, run: string, mount: Mounted): Promise<void> {
  const { index, blobs: source } = mount;
  const stored = blobsOf(bus, mount);
  await appendAfter(bus, `${files.subject}.${run}.${CLAIM}.${index.hash}`, 0, "");
  // The index is stored last, so it shows that the packs are there.
  if (await stored.has(index)) return;
  const listing = await source.bytes(index);
  const { packs } = MountIndex.parse(JSON.parse(listing.toString()));
  await pMap(packs, async ({ blob }) => stored.put(await source.bytes(blob)), { concurrency: PACKS_AT_ONCE });
  await stored.put(listing);
}

export const claimsMounts = (bus: Bus, run: string): Promise<boolean> => exists(bus, `${run}.${CLAIM}.*`);

export async function eraseUnclaimedMounts(bus: Bus): Promise<void> {
  const subjects = await listSubjects(bus, files, `${files.subject}.${SHARED}`);
  for (const hash of new Set(subjects.map((subject) => subject.split(".", 1)[0]))) {
    if (!(await exists(bus, `*.${CLAIM}.${hash}`))) await purge(bus, files, `${SHARED}.${hash}.>`);
  }
}
