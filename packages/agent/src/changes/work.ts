import { applyChanges, type FileRef, isSameFile, type Output, RESULTS_FOLDER, Scope } from "@errand/protocol";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import { patchOf } from "./patch.ts";

/**
 * Lists the paths that a worker has deleted, one on each line. A worker may have been given only some of the inputs, so
 * a file's absence does not show that the worker deleted it.
 */
const DELETED = `${RESULTS_FOLDER}deleted.txt`;
const WORKER = /^w\d+(\.\d+)*(?=\/|$)/;
const LISTED_MAX = 10;

/** How a folder differs from the run's inputs. */
export interface Work {
  /** The changes that count. */
  patch: FileRef;
  counted: string[];
  /** What the model should be told about the changes that were left out. */
  remarks: string[];
}

/** @param named the workers whose files are laid over the agent's own, as "w1" or "w1, w2". Other words are ignored. */
export async function gatherWork(agent: Agent, output: Output, named: string): Promise<Work> {
  const { blobs, refs } = agent.workspace;
  const inputs = new Map(agent.assignment.inputs);
  const inputFolders = new Set(Array.from(inputs.keys(), (path) => path.split("/")[0]));
  const workerOf = (path: string): string[] => {
    const [id] = path.match(WORKER) ?? [];
    return id === undefined || inputFolders.has(id) ? [] : [id];
  };
  const isWork = (path: string): boolean => !path.startsWith(RESULTS_FOLDER) && workerOf(path).length === 0;

  const folder = new Map(agent.isWorker ? [...inputs, ...refs] : refs);
  if (agent.isWorker) for (const path of await deletions(agent)) folder.delete(path);
  const workers = [...new Set(named.split(/[\s,]+/).flatMap((word) => workerOf(word.replace(/^\.?\//, ""))))];
  const scope = new Scope(output);
  applyChanges(folder, [...(await handedOver(agent, workers, (path) => isWork(path) && scope.allows(path)))]);

  const changed = [...new Set([...inputs.keys(), ...folder.keys()])]
    .filter((path) => isWork(path) && !isSameFile(inputs.get(path), folder.get(path)))
    .sort();
  const counted = changed.filter((path) => scope.allows(path));
  const ignored = changed.filter((path) => !scope.allows(path));
  const unused = [...new Set([...refs.keys()].flatMap(workerOf))].filter((id) => !workers.includes(id));

  const edits = counted.map((path) => ({
    path: scope.toPatch(path),
    before: inputs.get(path),
    after: folder.get(path),
  }));
  const remarks = [
    ...(ignored.length > 0 ? [`These may not change, so their changes were ignored: ${listPaths(ignored)}.`] : []),
    ...(counted.length === 0 && unused.length > 0
      ? [`To include a worker's files, give its id as path: ${listPaths(unused)}.`]
      : []),
  ];
  return { patch: await blobs.put(await patchOf(edits, blobs, output.gitPrefix)), counted, remarks };
}

/** @param counts whether it matters that two workers disagree on a file */
async function handedOver(
  agent: Agent,
  workers: string[],
  counts: (path: string) => boolean,
): Promise<Map<string, FileRef | null>> {
  const all = new Map<string, FileRef | null>();
  for (const id of workers) {
    const files = new Map<string, FileRef | null>();
    for (const [path, ref] of agent.workspace.refs) {
      if (path.startsWith(`${id}/`)) files.set(path.slice(id.length + 1), ref);
    }
    if (files.size === 0) throw new ToolError(`${id} has handed over no files.`);
    for (const path of await readList(agent, `${id}/${DELETED}`)) files.set(path, null);
    for (const [path, ref] of files) {
      if (all.has(path) && !isSameFile(all.get(path), ref) && counts(path)) {
        throw new ToolError(`${id} and another worker both changed ${path}. Merge the two, and delete their copies.`);
      }
      all.set(path, ref);
    }
  }
  return all;
}

export async function noteDeletions(agent: Agent, paths: string[]): Promise<void> {
  if (!agent.isWorker || !agent.assignment.plan.output?.changes || paths.length === 0) return;
  await agent.workspace.write([[DELETED, [...new Set([...(await deletions(agent)), ...paths])].join("\n")]]);
}

/** The files that carry a worker's changes to its parent, whether or not the worker's report names them. */
export async function filesOfWork(agent: Agent, output: Output, { counted }: Work): Promise<string[]> {
  const { workspace } = agent;
  // A file that the worker has restored is included too, to replace the version that an earlier report handed over.
  const scope = new Scope(output);
  const files = [...counted, ...workspace.products().filter((path) => scope.allows(path))].filter((path) =>
    workspace.refs.has(path),
  );
  if (!workspace.refs.has(DELETED)) return files;
  await workspace.write([[DELETED, (await deletions(agent)).join("\n")]]);
  return [...files, DELETED];
}

async function deletions(agent: Agent): Promise<string[]> {
  return (await readList(agent, DELETED)).filter((path) => !agent.workspace.refs.has(path));
}

async function readList({ workspace }: Agent, path: string): Promise<string[]> {
  return workspace.refs.has(path) ? (await workspace.read(path)).split("\n").filter(Boolean) : [];
}

export function listPaths(paths: string[]): string {
  const more = paths.length > LISTED_MAX ? ` and ${paths.length - LISTED_MAX} more` : "";
  return paths.slice(0, LISTED_MAX).join(", ") + more;
}
