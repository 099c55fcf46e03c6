import {
  count,
  digest,
  type FileData,
  type KeyPath,
  type Output,
  type Recording,
  readsSources,
} from "@errand/protocol";
import type { Problem } from "./explain.ts";

/** An input, with the path by which the user knows it and the key that brought it in. */
export interface Given {
  file: FileData;
  path: string;
  at: KeyPath;
}

interface Reading {
  output?: Pick<Output, "checks" | "changes">;
  scans?: Recording["scans"];
  warn(warning: string): void;
}

const NAMED_MAX = 10;
const DOCUMENT_NAME = /\.(?:pdf|docx|xlsx|pptx)$/i;
/** Files that a system or an open program keeps in a folder. */
const UNSEEN_NAME = /(?:^|\/)(?:(?:\.|~\$)[^/]*|Thumbs\.db)$/;

/**
 * Sets the `text` of each input that is a document, and gives the problems of those that cannot be read.
 * OCR reads an image only for a check that looks for values in the inputs. A task that changes files may hold any
 * document as plain bytes, as a repository does among its tests.
 */
export async function readDocuments(inputs: Given[], { output, scans, warn }: Reading): Promise<Problem[]> {
  const candidates = inputs.flatMap(({ file, path, at }) => {
    const { content, binary, link } = file;
    const mayBeOne = typeof content !== "string" && link === undefined && (binary || DOCUMENT_NAME.test(path));
    return mayBeOne ? [{ file, content, path, at }] : [];
  });
  if (candidates.length === 0) return [];

  const { readDocument, UnreadableFile } = await import("@errand/documents");
  const images = output?.checks.some(readsSources) ?? false;
  const outcomes = await Promise.all(
    candidates.map(async ({ file, content, path, at }): Promise<{ gap?: string; problem?: Problem }> => {
      try {
        const recorded = scans?.[digest(content)];
        const { text, gap } = recorded ? { text: recorded } : await readDocument(content, path, { images });
        if (text !== undefined) Object.assign(file, { text, binary: true });
        const isUnread = images && file.binary && text === undefined && !UNSEEN_NAME.test(path);
        const lack = gap ?? (isUnread ? "is in no format that errand reads, so it cannot ground anything." : undefined);
        return { gap: lack && `${path} ${lack}` };
      } catch (error) {
        if (!(error instanceof UnreadableFile)) throw error;
        return { problem: { at, message: `${path} ${error.message}` } };
      }
    }),
  );
  if (output?.changes) return [];
  const gaps = outcomes.flatMap(({ gap }) => gap ?? []);
  for (const gap of gaps.slice(0, NAMED_MAX)) warn(gap);
  if (gaps.length > NAMED_MAX) warn(`Text is also missing from ${count(gaps.length - NAMED_MAX, "more input")}.`);
  const problems = outcomes.flatMap(({ problem }) => problem ?? []);
  const more = { at: ["inputs"], message: `${count(problems.length - NAMED_MAX, "more input")} cannot be read.` };
  return problems.length > NAMED_MAX ? [...problems.slice(0, NAMED_MAX), more] : problems;
}
