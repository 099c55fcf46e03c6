import {
  type Content,
  clip,
  type Files,
  filesOf,
  isReview,
  LocalBlobs,
  messageOf,
  type Output,
  Scope,
  workspacePath,
} from "@errand/protocol";
import { applyPatch, parsePatch, type StructuredPatch } from "diff";
import { type Fault, Problems } from "./problems.ts";

const NO_FILE = "/dev/null";

/** New texts by path; null deletes. */
export type Changed = Map<string, string | null>;

/** Applies a patch to the original inputs. It is refused whole if it touches what `changes` does not allow. */
export async function applyChanges(
  output: Output,
  patch: string,
  inputs: Files,
): Promise<{ changed: Changed } | { problems: string[] }> {
  let parts: StructuredPatch[];
  try {
    // Only a patch that was saved with Windows line ends has them on every line.
    parts = patch.trim() ? parsePatch(/(?<!\r)\n/.test(patch) ? patch : patch.replaceAll("\r\n", "\n")) : [];
  } catch (error) {
    return { problems: [`The patch cannot be read: ${clip(messageOf(error), 200)}`] };
  }
  const [scope, problems, changed] = [new Scope(output), new Problems(), new Map() as Changed];
  for (const part of parts) {
    const problem = await applyPart(part, scope, inputs, changed);
    if (problem) problems.add(problem.kind, () => problem.line);
  }
  const after = withChanges(inputs, changed);
  for (const path of after.sizes.keys()) {
    const clash = foldersOf(path).find((folder) => after.sizes.has(folder));
    if (clash && (changed.has(path) || changed.has(clash))) problems.add(`${clash} is both a file and a folder.`);
  }
  return problems.empty ? { changed } : { problems: problems.lines() };
}

async function applyPart(
  part: StructuredPatch,
  scope: Scope,
  inputs: Files,
  changed: Changed,
): Promise<{ kind: string; line: string } | undefined> {
  const { oldFileName, newFileName } = part;
  if (oldFileName === undefined || newFileName === undefined || part.isBinary) {
    return { kind: "form", line: "It is not a patch of text files. Make it with `git diff`." };
  }
  const pathOf = (name: string, isAbsent?: boolean): string | undefined =>
    isAbsent || name === NO_FILE ? undefined : scope.fromPatch(name.replace(/^[^/]*\//, ""));
  const [from, to] = [pathOf(oldFileName, part.isCreate), pathOf(newFileName, part.isDelete)];
  const touched = [part.isCopy ? undefined : from, to].filter((path) => path !== undefined);
  const barred = touched.find((path) => !path || workspacePath(path) !== path || !scope.allows(path));
  if (barred !== undefined) return { kind: "scope", line: `${barred} may not change. Leave it out of the patch.` };

  const misfit = { kind: "fit", line: `The patch does not fit ${from ?? to} as it is among the inputs.` };
  const exists = (path: string): boolean => (changed.has(path) ? changed.get(path) !== null : inputs.sizes.has(path));
  if ((from !== undefined && !exists(from)) || (to !== undefined && to !== from && exists(to))) return misfit;
  const before = from === undefined ? "" : (changed.get(from) ?? (await inputs.read(from)));
  const text = applyPatch(before, part, { autoConvertLineEndings: false });
  if (text === false || (to === undefined && text !== "")) return misfit;
  if (from !== undefined && !part.isCopy) changed.set(from, null);
  if (to !== undefined) changed.set(to, text);
  return undefined;
}

export function withChanges(files: Files, changed: ReadonlyMap<string, Content | null>): Files {
  const refs = new Map(files.refs);
  const blobs = new LocalBlobs(files.blobs);
  for (const [path, file] of changed) {
    if (file === null) refs.delete(path);
    else refs.set(path, blobs.put(file));
  }
  return filesOf(refs, blobs);
}

const foldersOf = (path: string): string[] => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));

/** What a task asks of its changes that only one file could give. */
export function changesFaults({ schema, store, checks }: Output): Fault[] {
  const fault = (name: string, at: Fault["at"] = [name]): Fault => ({
    at,
    message: `\`${name}\` needs \`file\`. Check \`changes\` with \`command\` or \`script\`.`,
  });
  return [
    ...(schema === undefined ? [] : [fault("schema")]),
    ...(store ? [fault("store")] : []),
    ...checks.flatMap((check, index) =>
      check.kind === "command" || check.kind === "script" || isReview(check)
        ? []
        : fault(check.kind, ["checks", index]),
    ),
  ];
}
