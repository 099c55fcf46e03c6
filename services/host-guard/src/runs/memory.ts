import { posix } from "node:path";
import { Blobs, type Bus, Memory } from "@errand/bus";
import {
  type Answer,
  type Command,
  type FileChanges,
  type FileList,
  type FileRef,
  fetchFile,
  MEMORY_FOLDER,
  ownsGoal,
  UsageError,
} from "@errand/protocol";
import pMap from "p-map";
import { Forbidden } from "../core/decision.ts";
import { admit } from "../core/leases.ts";
import type { RunActors } from "./actors.ts";

const COPIES_AT_ONCE = 16;

/** Copies a memory among a run's files, as it stands now. */
export async function recall(memory: Memory, blobs: Blobs): Promise<FileList> {
  return pMap(await memory.files(), async ({ path, file }) => [MEMORY_FOLDER + path, await blobs.put(file)], {
    concurrency: COPIES_AT_ONCE,
  });
}

interface Change {
  path: string;
  /** What the run had there before. */
  base: FileRef | null;
  ref: FileRef | null;
}

interface Saving {
  /** What the workspace must hold instead. */
  changes: FileChanges;
  conflict?: string;
  refusal?: string;
}

/** Saves what one call changed under `memory/`. Saving the same again, after a crash, changes nothing. */
export async function remember(
  bus: Bus,
  actors: RunActors,
  id: string,
  command: Command<"remember">,
): Promise<Answer<"remember">> {
  const granted = await actors.submit(id, function* (run) {
    const agent = yield* admit(run, command);
    if (!agent) return undefined;
    const name = run.plan.memory;
    if (!name || !ownsGoal(agent.role) || command.changes.some(([path]) => !path.startsWith(MEMORY_FOLDER))) {
      throw new Forbidden("Only the root agent of a task with a memory may write it.");
    }
    return {
      name,
      changes: command.changes.map(([path, ref]) => ({ path, ref, base: agent.workspace.get(path) ?? null })),
    };
  });
  if (!granted) return "halt";

  const [memory, blobs] = [new Memory(bus, granted.name), new Blobs(bus, id)];
  const savings = await pMap(granted.changes, (change) => save(memory, blobs, id, change), { concurrency: 1 });
  const conflicts = savings.flatMap(({ conflict }) => conflict ?? []);
  const refusals = savings.flatMap(({ refusal }) => refusal ?? []);
  const paths = granted.changes.flatMap(({ path }, index) => (savings[index]?.changes.length ? [] : path));
  await actors.submit(id, function* () {
    yield { type: "memory.saved", agent: command.agent, paths, conflicts };
  });
  return { changes: savings.flatMap(({ changes }) => changes), notices: [...conflicts, ...refusals] };
}

/**
 * Saves one file. If somebody else has changed the file since this run read it, their version stays, and this run's
 * version is kept beside it.
 */
async function save(memory: Memory, blobs: Blobs, by: string, { path, base, ref }: Change): Promise<Saving> {
  const inMemory = (file: string): string => file.slice(MEMORY_FOLDER.length);
  const file = ref && (await fetchFile(blobs, ref));
  const mayReplace = (held: FileRef | null, writer?: string): boolean =>
    held === null || writer === by || held.hash === base?.hash;
  try {
    const { held } = (await memory.write(inMemory(path), file, { by, mayReplace })) ?? {};
    if (!held) return { changes: [] };
    const theirs: FileChanges[number] = [path, await blobs.put(held)];
    const changed = `${path} was changed by somebody else after this run read it`;
    if (!ref) return { changes: [theirs], conflict: `${changed}, so it was not deleted.` };
    const { dir, name, ext } = posix.parse(path);
    const copy = `${dir}/${name}.conflict-${ref.hash.slice(0, 6)}${ext}`;
    await memory.write(inMemory(copy), file, { by });
    return {
      changes: [theirs, [copy, ref]],
      conflict: `${changed}. It now holds their version, and this run's is in ${copy}: merge the two, and delete that.`,
    };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { changes: [[path, base]], refusal: `${path} was not saved, and is as it was. ${error.message}` };
  }
}
