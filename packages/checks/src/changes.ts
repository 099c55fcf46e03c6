import { posix } from "node:path";
import {
  bytesOf,
  type Content,
  clip,
  type FileData,
  type Files,
  fetchFile,
  filesOf,
  isReview,
  isUnder,
  LocalBlobs,
  linkTo,
  messageOf,
  type Output,
  plainText,
  realPath,
  Scope,
  workspacePath,
} from "@errand/protocol";
import { applyHunks, type Part, readPatch } from "./patch.ts";
import { type Fault, Problems } from "./problems.ts";

const NO_FILE = "/dev/null";
const MODE = /^(100644|100755|120000)$/;

/** New files by path; null deletes. */
export type Changed = Map<string, FileData | null>;

/** Applies a patch to the original inputs. It is refused whole if it touches what `changes` does not allow. */
export async function applyChanges(
  output: Output,
  patch: Content,
  inputs: Files,
): Promise<{ changed: Changed } | { problems: string[] }> {
  let parts: Part[];
  try {
    parts = readPatch(bytesOf(patch));
  } catch (error) {
    return { problems: [`The patch cannot be read: ${clip(messageOf(error), 200)}`] };
  }
  const [scope, problems, changed] = [new Scope(output), new Problems(), new Map() as Changed];
  for (const part of parts) {
    const problem = await applyPart(withoutPrefix(part, output.gitPrefix), scope, inputs, changed);
    if (problem) problems.add(problem.kind, () => problem.line);
  }
  const after = withChanges(inputs, changed);
  for (const path of after.sizes.keys()) {
    const clash = foldersOf(path).find((folder) => after.sizes.has(folder));
    if (clash && (changed.has(path) || changed.has(clash))) problems.add(`${clash} is both a file and a folder.`);
  }
  // A link that has not changed can come to lead outside through one that has.
  for (const [path, { link }] of changed.values().some((file) => file?.link) ? after.refs : []) {
    if (link === undefined) continue;
    const hasMoved = changed.has(path) || realPath(after.refs, path) !== realPath(inputs.refs, path);
    if (hasMoved && !staysInside(path, link, after, scope))
      problems.add("link", () => `The link ${path} leads outside the folder, or round in a loop. Remove it.`);
  }
  return problems.empty ? { changed } : { problems: problems.lines() };
}

/** The folder where a patch is applied may hold more than the inputs, and a link must not lead to the rest. */
function staysInside(path: string, link: string, { refs, mounts }: Files, scope: Scope): boolean {
  const target = realPath(refs, path);
  if (target === undefined || workspacePath(posix.join(posix.dirname(scope.toPatch(path)), link)) === undefined)
    return false;
  const top = target.split("/", 1)[0] ?? "";
  if (top === "") return scope.allows(posix.basename(path));
  return (
    refs.keys().some((name) => isUnder(top, name)) ||
    mounts.some((mount) => isUnder(top, mount.path)) ||
    scope.allows(target)
  );
}

/** In Git's form, paths may start at the top of the repository. */
function withoutPrefix(part: Part, prefix = ""): Part {
  const strip = (name: string | undefined): string | undefined =>
    name && prefix && isUnder(prefix, name.slice(2)) ? name.slice(0, 1) + name.slice(2 + prefix.length) : name;
  return part.isGit ? { ...part, oldFileName: strip(part.oldFileName), newFileName: strip(part.newFileName) } : part;
}

async function applyPart(
  part: Part,
  scope: Scope,
  inputs: Files,
  changed: Changed,
): Promise<{ kind: string; line: string } | undefined> {
  const { oldFileName, newFileName, newMode } = part;
  if (oldFileName === undefined || newFileName === undefined || part.isBinary || !MODE.test(newMode ?? "100644")) {
    return { kind: "form", line: "It is not a patch that holds its files. Make it with `git diff --binary`." };
  }
  const pathOf = (name: string, isAbsent?: boolean): string | undefined =>
    isAbsent || name === NO_FILE ? undefined : scope.fromPatch(name.replace(/^[^/]*\//, ""));
  const [from, to] = [pathOf(oldFileName, part.isCreate), pathOf(newFileName, part.isDelete)];
  const touched = [part.isCopy ? undefined : from, to].filter((path) => path !== undefined);
  const barred = touched.find((path) => !path || workspacePath(path) !== path || !scope.allows(path));
  if (barred !== undefined) return { kind: "scope", line: `${barred} may not change. Leave it out of the patch.` };

  const misfit = { kind: "fit", line: `The patch does not fit ${from ?? to} as it is among the inputs.` };
  const current = async (path: string): Promise<FileData | null | undefined> => {
    const ref = inputs.refs.get(path);
    return changed.has(path) ? changed.get(path) : ref && fetchFile(inputs.blobs, ref);
  };
  const before = from === undefined ? { content: "" } : await current(from);
  if (!before || (to !== undefined && to !== from && (await current(to)))) return misfit;
  const content = applyHunks(part, bytesOf(before.content));
  if (!content || (to === undefined && content.length > 0)) return misfit;
  if (from !== undefined && !part.isCopy) changed.set(from, null);
  const isLink = newMode ? newMode === "120000" : before.link !== undefined;
  const executable = newMode ? newMode === "100755" : !!before.executable;
  if (isLink && to !== undefined && /^$|\p{Cc}/u.test(content.toString())) return misfit;
  if (to !== undefined) changed.set(to, isLink ? linkTo(content.toString()) : { content, executable });
  return undefined;
}

/** A file as a `script` check gets it. */
export function forScript({ content, link }: FileData): string | { base64: string } | { link: string } {
  return link === undefined ? (plainText(content) ?? { base64: bytesOf(content).toString("base64") }) : { link };
}

export function withChanges(files: Files, changed: Changed): Files {
  const refs = new Map(files.refs);
  const blobs = new LocalBlobs(files.blobs);
  for (const [path, file] of changed) {
    if (file === null) refs.delete(path);
    else refs.set(path, blobs.put(file));
  }
  return filesOf(refs, blobs, files.mounts);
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
