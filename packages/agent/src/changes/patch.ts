import { posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { BINARY_HEADING, type BlobReader, binaryHunk, blobId, type FileRef, plainText } from "@errand/protocol";
import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";

const NO_FILE = "/dev/null";
const NO_NEWLINE = "\\ No newline at end of file";
/** A diff's time grows with the square of its edits, so a file with more edits than this is replaced whole. */
const EDITS_MAX = 1000;
/** A binary file's old bytes serve only to undo the patch, so large ones are left out. */
const UNDO_BYTES_MAX = 2 ** 20;

/** `before` is undefined for a new file, and `after` for a deleted file. */
export interface Edit {
  path: string;
  before: FileRef | undefined;
  after: FileRef | undefined;
}

/** One side of an edit. `text` is undefined unless the bytes are plain UTF-8. */
interface Version {
  path: string;
  mode: string;
  bytes: Buffer;
  text: string | undefined;
}

type Part = [before: Version | undefined, after: Version | undefined];

/**
 * A plain unified diff where that can say everything, and otherwise a patch in Git's form. `git apply` counts the paths
 * of a plain diff from the working folder. In Git's form it counts them from the top of the repository, and in a
 * subfolder it would skip every other path and report success, so those paths start with `gitPrefix`.
 */
export async function patchOf(edits: Edit[], blobs: BlobReader, gitPrefix = ""): Promise<string> {
  const load = async (path: string, ref: FileRef | undefined): Promise<Version | undefined> => {
    const bytes = ref && (await blobs.bytes(ref));
    return bytes && { path, mode: modeOf(ref), bytes, text: plainText(bytes) };
  };
  const parts: Part[] = [];
  for (const [from, to] of paired(edits))
    parts.push([await load(from?.path ?? "", from?.before), await load(to?.path ?? "", to?.after)]);
  const isGit = parts.some(needsGitForm);
  const texts = [];
  for (const part of parts) {
    texts.push(format(part, isGit, isGit ? gitPrefix : ""));
    // Yield, so that a long list of files does not hold up the guard's pings or other agents.
    await setImmediate();
  }
  return texts.join("");
}

const modeOf = ({ link, executable }: FileRef): string =>
  link !== undefined ? "120000" : executable ? "100755" : "100644";

/** Joins a deleted file and a new file with the same bytes into a rename, and splits the change of a link in two. */
function paired(edits: Edit[]): [from: Edit | undefined, to: Edit | undefined][] {
  const isMovable = (ref: FileRef | undefined): ref is FileRef => !!ref?.size && ref.link === undefined;
  const deleted = Map.groupBy(
    edits.filter(({ before, after }) => !after && isMovable(before)),
    ({ before }) => before?.hash,
  );
  const sources = new Map(
    edits.flatMap((edit) => {
      const source = !edit.before && isMovable(edit.after) && deleted.get(edit.after.hash)?.shift();
      return source ? [[edit, source]] : [];
    }),
  );
  const moved = new Set(sources.values());
  return edits.flatMap((edit): ReturnType<typeof paired> => {
    const { before, after } = edit;
    if (moved.has(edit)) return [];
    if (before && after && (before.link ?? after.link) !== undefined)
      return [
        [edit, undefined],
        [undefined, edit],
      ];
    return [[sources.get(edit) ?? edit, edit]];
  });
}

/** The deletion of an empty file has no hunk, so a plain diff cannot say that either. */
function needsGitForm([before, after]: Part): boolean {
  if ([before, after].some((side) => side && (side.text === undefined || side.mode === "120000"))) return true;
  if (before && after) return before.mode !== after.mode || before.path !== after.path;
  return after ? after.mode !== "100644" : before?.text === "";
}

function format([before, after]: Part, isGit: boolean, prefix: string): string {
  const [old, next] = [before ? before.text : "", after ? after.text : ""];
  const isSame = (before?.bytes ?? Buffer.of()).equals(after?.bytes ?? Buffer.of());
  const isText = old !== undefined && next !== undefined;
  const text = formatPatch(
    {
      oldFileName: before ? posix.join("a", prefix, before.path) : NO_FILE,
      newFileName: after ? posix.join("b", prefix, after.path) : NO_FILE,
      oldHeader: undefined,
      newHeader: undefined,
      hunks: isText && !(isGit && isSame) ? hunksOf(old, next) : [],
      isGit,
      isCreate: !before,
      isDelete: !after,
      isRename: before && after && before.path !== after.path,
      ...(before?.mode !== after?.mode && { oldMode: before?.mode, newMode: after?.mode }),
    },
    FILE_HEADERS_ONLY,
  );
  if (isText || isSame) return text;
  const [oldBytes, newBytes] = [before?.bytes ?? Buffer.of(), after?.bytes ?? Buffer.of()];
  const undo = oldBytes.length <= UNDO_BYTES_MAX ? binaryHunk(oldBytes) : "";
  return `${text}index ${blobId(before?.bytes)}..${blobId(after?.bytes)}\n${BINARY_HEADING}${binaryHunk(newBytes)}${undo}`;
}

function hunksOf(before: string, after: string): StructuredPatchHunk[] {
  const options = { context: 3, maxEditLength: EDITS_MAX };
  const compared = before && after ? structuredPatch("", "", before, after, undefined, undefined, options) : undefined;
  return compared?.hunks ?? [replacement(before, after)];
}

function replacement(before: string, after: string): StructuredPatchHunk {
  const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const marked = (sign: string, lines: string[]): string[] =>
    lines.flatMap((line) => (line.endsWith("\n") ? sign + line.slice(0, -1) : [sign + line, NO_NEWLINE]));
  // A new empty file is written as one empty line with no newline.
  const [removed, added] = [linesOf(before), before || after ? linesOf(after) : [""]];
  const lines = [...marked("-", removed), ...marked("+", added)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines };
}
