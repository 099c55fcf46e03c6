import type { Trace } from "@errand/app/watch/trace";
import { clip, type FileRef } from "@errand/protocol";
import { CHARACTERS_A_PAGE, type Excerpt, excerptOf, findIn } from "./excerpt.ts";
import { type Asked, type Page, pageOf, place } from "./paging.ts";
import { searched } from "./search.ts";
import { findVersion, type Version, versionsOf } from "./versions.ts";

const FILES_A_PAGE = 200;

export interface FilesView {
  files: Page<Version>;
}

/** The outputs that were submitted, each agent's last version of a file, and the inputs. */
export function filesView(trace: Trace, { page, search }: Asked): FilesView {
  const all = versionsOf(trace);
  const latest = new Set(new Map(all.map((version) => [`${version.agent} ${version.path}`, version])).values());
  const listed = [
    ...all.filter(({ verdict }) => verdict).reverse(),
    ...all.filter((version) => version.agent && !version.verdict && latest.has(version)),
    ...all.filter(({ agent }) => !agent),
  ];
  const found = searched(listed, search, ({ path, agent = "input", verdict = "" }) => `${path} ${agent} ${verdict}`);
  return { files: pageOf(found, FILES_A_PAGE, page) };
}

export interface VersionsView {
  /** Absent if the file is neither an input nor an agent's work, as a tool's result is not. */
  shown?: Version;
  /** All the versions of its path, oldest first. */
  versions: Version[];
}

export function versionsView(trace: Trace, file: FileRef, { path, by }: Asked): VersionsView {
  const all = versionsOf(trace);
  const shown = findVersion(all, file, path, by);
  return { shown, versions: all.filter((version) => version.path === shown?.path) };
}

export interface FileView extends Excerpt {
  /** The text, if there is any, was read from bytes that are not text. */
  isBinary?: boolean;
  /** The size in pixels of this page of an image or a PDF. */
  picture?: { width: number; height: number };
  /** Why the page has no picture. */
  problem?: string;
}

export async function fileView(trace: Trace, file: FileRef, asked: Asked): Promise<FileView> {
  const text = await trace.read(file);
  if (!file.binary) return excerptOf(text, asked);
  const { drawPage } = await import("@errand/app/watch/pictures");
  const first = await drawPage(trace.blobs, file, 1);
  if (!first || "problem" in first) return { ...excerptOf(text, asked), isBinary: true, ...first };

  const { page, pages } = place(first.picture.pages, 1, asked.at ? pageAt(text, Number(asked.at)) : asked.page);
  const found = findIn(text, asked.search);
  const view = { text: clip(textOfPage(text, page), CHARACTERS_A_PAGE), page, pages, found, isBinary: true };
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

const pageAt = (text: string, at: number): string | undefined =>
  [...text.matchAll(/^\[Page (\d+).*\]$/gm)].findLast(({ index }) => index <= at)?.[1];
