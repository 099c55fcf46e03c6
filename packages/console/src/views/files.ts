import type { Trace } from "@errand/app/watch/trace";
import type { FileRef } from "@errand/protocol";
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
}

export async function fileView(trace: Trace, file: FileRef, { page }: Asked): Promise<FileView> {
  return excerptOf(await trace.read(file), page);
}

export function excerptOf(text: string, wanted: string | undefined): FileView {
  const { page, pages } = place(text.length, CHARACTERS_A_PAGE, wanted);
  return { text: text.slice((page - 1) * CHARACTERS_A_PAGE, page * CHARACTERS_A_PAGE), page, pages };
}
