import { type FileData, type KeyPath, matchesHost, type Page, type Task, UsageError } from "@errand/protocol";

/** With `hosts`, a redirect must stay on those. Throws a `UsageError`. */
export type FetchPage = (url: string, options: { encoding?: string; hosts?: string[] }) => Promise<Page>;

/** An input that is written as a URL. */
export interface UrlEntry {
  at: KeyPath;
  name?: string;
  path: string;
  encoding?: string;
  mount?: unknown;
  /** Set if whoever gave the input is not trusted with this machine. */
  withholds?: unknown;
}

/** @returns the input's name and its file */
export async function readPage(
  { name, path: written, encoding, mount, withholds }: UrlEntry,
  { web = [] }: Task,
  fetchPage: FetchPage | undefined,
): Promise<[string, FileData]> {
  if (mount) throw new UsageError("`mount` is for a folder, and this input is a URL. Remove it.");
  // A client's model could otherwise send anything that it has read to any host.
  const hosts = withholds ? [web].flat() : undefined;
  const url = URL.parse(written);
  if (hosts && !(url && matchesHost(hosts, url)))
    throw new UsageError("a client may name a URL only on a host under the task's `web`. Give { content } instead.");
  if (!fetchPage) throw new UsageError("a URL cannot be an input here. Save the page, and name its file.");
  const page = await fetchPage(written, { encoding, hosts });
  return [name ?? page.name, page.file];
}
