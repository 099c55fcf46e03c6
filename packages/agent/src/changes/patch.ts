import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";

const NO_FILE = "/dev/null";
const NO_NEWLINE = "\\ No newline at end of file";
/** A diff's time grows with the square of its edits, so a file with more edits than this is replaced whole. */
const EDITS_MAX = 1000;

/** `before` is undefined for a new file, and `after` for a deleted file. */
export interface Edit {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/**
 * A plain unified diff. With `diff --git` headers, `git apply` would count paths from the top of a repository, and in a
 * subfolder it would skip every file and report success. Only the deletion of an empty file needs such a header.
 */
export function patchOf({ path, before, after }: Edit): string {
  const names = {
    oldFileName: before === undefined ? NO_FILE : `a/${path}`,
    newFileName: after === undefined ? NO_FILE : `b/${path}`,
    oldHeader: undefined,
    newHeader: undefined,
  };
  if (needsGitHeader({ path, before, after })) return formatPatch({ ...names, hunks: [], isGit: true, isDelete: true });
  const compared =
    before && after
      ? structuredPatch("", "", before, after, undefined, undefined, { context: 3, maxEditLength: EDITS_MAX })
      : undefined;
  return formatPatch(
    { ...names, hunks: compared?.hunks ?? [replacement(before ?? "", after ?? "")] },
    FILE_HEADERS_ONLY,
  );
}

/** The deletion of an empty file has no hunk to end it, so it must come after all the plain parts of a patch. */
export const needsGitHeader = ({ before, after }: Edit): boolean => before === "" && after === undefined;

function replacement(before: string, after: string): StructuredPatchHunk {
  const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const marked = (sign: string, lines: string[]): string[] =>
    lines.flatMap((line) => (line.endsWith("\n") ? sign + line.slice(0, -1) : [sign + line, NO_NEWLINE]));
  // A new empty file is written as one empty line with no newline.
  const [removed, added] = [linesOf(before), before || after ? linesOf(after) : [""]];
  const lines = [...marked("-", removed), ...marked("+", added)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines };
}
