import type { Trace } from "@errand/app/watch/trace";
import { clip, type FileRef } from "@errand/protocol";
import { type NamedFile, named } from "./notes.ts";
import { type Asked, type Page, pageOf, place } from "./paging.ts";

const FILES_A_PAGE = 200;
const CHARACTERS_A_PAGE = 100_000;

export interface FilesView {
  /** `agent` wrote it, or had it from a worker. An input has none. */
  files: Page<NamedFile & { agent?: string }>;
}

export function filesView({ state: { plan, agents } }: Trace, { page }: Asked): FilesView {
  const written = [...agents.values()].flatMap(({ id, written, workspace }) =>
    [...written].flatMap((path) => {
      const ref = workspace.get(path);
      return ref ? { ...named(path, ref), agent: id } : [];
    }),
  );
  return { files: pageOf([...written, ...plan.inputs.map((input) => named(...input))], FILES_A_PAGE, page) };
}

export interface FileView {
  text: string;
  page: number;
  pages: number;
  /** The text, if there is any, was read from bytes that are not text. */
  isBinary?: boolean;
  /** The size in pixels of this page of an image or a PDF. */
  picture?: { width: number; height: number };
  /** Why the page has no picture. */
  problem?: string;
}

export async function fileView(trace: Trace, file: FileRef, asked: Asked): Promise<FileView> {
  const text = await trace.read(file);
  if (!file.binary) return excerptOf(text, asked.page);
  const { drawPage } = await import("@errand/app/watch/pictures");
  const first = await drawPage(trace.blobs, file, 1);
  if (!first || "problem" in first) return { ...excerptOf(text, asked.page), isBinary: true, ...first };

  const { page, pages } = place(first.picture.pages, 1, asked.page);
  const view = { text: clip(textOfPage(text, page), CHARACTERS_A_PAGE), page, pages, isBinary: true };
  const drawing = (await drawPage(trace.blobs, file, page)) ?? first;
  if ("problem" in drawing) return { ...view, ...drawing };
  return { ...view, picture: { width: drawing.picture.width, height: drawing.picture.height } };
}

/** A document's text marks where each page starts, and whether OCR read the page. */
const textOfPage = (text: string, page: number): string =>
  text
    .split(/^(?=\[Page \d.*\]$)/m)
    .find((part) => Number(/^\[Page (\d+)/.exec(part)?.[1]) === page)
    ?.trim() ?? "";

export function excerptOf(text: string, wanted: string | undefined): FileView {
  const { page, pages } = place(text.length, CHARACTERS_A_PAGE, wanted);
  return { text: text.slice((page - 1) * CHARACTERS_A_PAGE, page * CHARACTERS_A_PAGE), page, pages };
}
