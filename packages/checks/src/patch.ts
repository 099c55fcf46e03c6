import { isUtf8 } from "node:buffer";
import { applyBinaryHunk, BINARY_HEADING, blobId } from "@errand/protocol";
import { applyPatch, parsePatch, type StructuredPatch } from "diff";

/** One file's part of a patch. The lines of its hunks hold a character for each byte. */
export interface Part extends StructuredPatch {
  /** `ids` are Git's names for the file before and after. */
  binary?: { hunks: string; ids: string[] };
}

/** Reads a unified diff, or what `git diff --binary` writes. Throws if the patch is malformed. */
export function readPatch(patch: Buffer): Part[] {
  const encoding = isUtf8(patch) ? "utf8" : "latin1";
  const written = patch.toString(encoding);
  // Only a patch that was saved with Windows line ends has them on every line.
  const text = /(?<!\r)\n/.test(written) ? written : written.replaceAll("\r\n", "\n");
  const sections = text.trim() ? text.split(/(?<=\n)(?=diff --git )/) : [];
  return sections.flatMap((section, index): Part[] => {
    const [head = "", hunks] = section.split(`\n${BINARY_HEADING}`);
    const parts: Part[] = parsePatch(head);
    for (const hunk of parts.flatMap((part) => part.hunks))
      hunk.lines = hunk.lines.map((line) => Buffer.from(line, encoding).toString("latin1"));
    const ids = head.match(/^index (\w+)\.\.(\w+)/m)?.slice(1) ?? [];
    if (hunks !== undefined) return parts.map((part) => ({ ...part, binary: { hunks, ids } }));
    // A commit's message may come first.
    const isPreamble = index === 0 && sections.length > 1;
    return parts.filter((part) => !isPreamble || part.oldFileName !== undefined || part.hunks.length > 0);
  });
}

/** @returns undefined if the part does not fit */
export function applyHunks({ binary, ...part }: Part, before: Buffer): Buffer | undefined {
  if (!binary) {
    const text = applyPatch(before.toString("latin1"), part, { autoConvertLineEndings: false });
    return text === false ? undefined : Buffer.from(text, "latin1");
  }
  const [oldId, newId] = binary.ids;
  if (blobId(part.isCreate ? undefined : before) !== oldId) return undefined;
  try {
    const after = applyBinaryHunk(binary.hunks, before);
    return blobId(part.isDelete ? undefined : after) === newId ? after : undefined;
  } catch {
    return undefined;
  }
}
