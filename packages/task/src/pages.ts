import { type FileData, type KeyPath, matchesHost, type Page, type Task, UsageError } from "@errand/protocol";

/** Throws a `UsageError`. */
export type FetchPage = (url: string, encoding?: string) => Promise<Page>;

/** An input that is written as a URL. */
export interface UrlEntry {
  at: KeyPath;
  name?: string;
  path: string;
  encoding?: string;
  /** Set if whoever gave the input is not trusted with this machine. */
  withholds?: unknown;
}

/** @returns the input's name and its file */
export async function readPage(
  { name, path: written, encoding, withholds }: UrlEntry,
  { web = [] }: Task,
  fetchPage: FetchPage | undefined,
): Promise<[string, FileData]> {
  const url = URL.parse(written);
  // A client's model could otherwise send anything that it has read to any host.
  if (withholds && !(url && matchesHost([web].flat(), url)))
    throw new UsageError("a client may name a URL only on a host under the task's `web`. Give { content } instead.");
  if (!fetchPage) throw new UsageError("a URL cannot be an input here. Save the page, and name its file.");
  const page = await fetchPage(written, encoding);
  return [name ?? page.name, page.file];
}
