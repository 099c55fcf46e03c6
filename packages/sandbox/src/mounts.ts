import { chmodSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { mkdtemp, readdir, rename, rm, stat, utimes } from "node:fs/promises";
import { join, posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { cachedFile, type Mounted, MountIndex, messageOf, singleFlight } from "@errand/protocol";
import { pMapIterable } from "p-map";

const PACKS_AT_ONCE = 4;
const UNUSED_MS_MAX = 7 * 24 * 3600_000;
const UNPACKING_MS_MAX = 3600_000;
const UNFINISHED = "unfinished-";

const unpacking = singleFlight<void>();

export const readIndex = async ({ index, blobs }: Mounted): Promise<MountIndex> =>
  MountIndex.parse(JSON.parse((await blobs.bytes(index)).toString()));

/** The folder on this machine that holds a mount's files. The first call for that content unpacks it. */
export async function unpacked(mount: Mounted): Promise<string> {
  const cache = cachedFile("mounts");
  const folder = join(cache, mount.index.hash);
  try {
    if (!existsSync(folder)) await unpacking(folder, () => unpack(mount, cache, folder));
    await utimes(folder, new Date(), new Date());
    return folder;
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    const fix = "Make room there, or set ERRAND_CACHE to another folder.";
    throw new Error(`The mount ${mount.path} cannot be unpacked in ${cache} (${messageOf(cause)}). ${fix}`, { cause });
  }
}

/** The folder appears whole or not at all, so several processes may unpack at once, and any may be killed. */
async function unpack(mount: Mounted, cache: string, folder: string): Promise<void> {
  mkdirSync(cache, { recursive: true, mode: 0o700 });
  await evictUnused(cache);
  const draft = await mkdtemp(join(cache, UNFINISHED));
  try {
    await writeFiles(mount, draft);
    await rename(draft, folder).catch((error: unknown) => {
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** Every folder is made here and no file is replaced, so nothing is ever written through a link. */
async function writeFiles(mount: Mounted, root: string): Promise<void> {
  const folders = new Set(["."]);
  // The sandbox may run as another user, so the modes must not depend on the umask.
  chmodSync(root, 0o755);
  const makeFolder = (path: string): void => {
    if (folders.has(path)) return;
    makeFolder(posix.dirname(path));
    mkdirSync(join(root, path));
    chmodSync(join(root, path), 0o755);
    folders.add(path);
  };
  const fetch = async ({ blob, files }: MountIndex["packs"][number]) => ({
    bytes: await mount.blobs.bytes(blob),
    files,
  });
  for await (const pack of pMapIterable((await readIndex(mount)).packs, fetch, { concurrency: PACKS_AT_ONCE })) {
    let offset = 0;
    for (const [path, size, { executable, link }] of pack.files) {
      if (path.split("/").some((name) => /^\.{0,2}$/.test(name))) throw new Error(`${path} is not inside its mount.`);
      const file = join(root, path);
      makeFolder(posix.dirname(path));
      if (link === undefined) {
        writeFileSync(file, pack.bytes.subarray(offset, offset + size), { flag: "wx" });
        chmodSync(file, executable ? 0o755 : 0o644);
      } else symlinkSync(link, file);
      offset += size;
      // The service must go on answering pings.
      await setImmediate();
    }
  }
}

async function evictUnused(cache: string): Promise<void> {
  for (const name of await readdir(cache)) {
    const [path, doomed] = [join(cache, name), join(cache, `${UNFINISHED}old-${name.slice(-32)}`)];
    try {
      const idleMs = Date.now() - (await stat(path)).mtimeMs;
      if (idleMs < (name.startsWith(UNFINISHED) ? UNPACKING_MS_MAX : UNUSED_MS_MAX)) continue;
      await rename(path, doomed);
      await rm(doomed, { recursive: true, force: true });
    } catch {
      // Another process is evicting it too.
    }
  }
}
