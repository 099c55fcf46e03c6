// The inputs that are URLs, and the pages that a recording keeps so that a replay fetches nothing.
import { networkOf } from "@errand/network/variables";
import {
  clip,
  type FileRef,
  fetchesOf,
  messageOf,
  type Page,
  pageAddress,
  pageFrom,
  type RecordedPage,
  type Recording,
  UsageError,
} from "@errand/protocol";
import type { FetchPage, LoadedConfig } from "@errand/task";
import type { App } from "./app.ts";
import type { RunHandle } from "./run.ts";

const URL_SHOWN_MAX = 200;

export interface PageSources {
  /** The default is the config at hand. */
  config?(): Promise<LoadedConfig | undefined>;
  /** Pages that were fetched before. This is asked only once a task names a URL. */
  earlier?(): Promise<RecordedPage[]>;
}

/** Fetches each address at most once, however many tasks are loaded with it. */
export function pageFetcher(app: App, { config = () => app.loadConfig(), earlier }: PageSources = {}): FetchPage {
  const pages = new Map<string, Promise<Page>>();
  let known: Promise<RecordedPage[]> | undefined;
  async function fetch(url: string, asked: Parameters<FetchPage>[1]): Promise<Page> {
    known ??= earlier?.();
    const page = findPage((await known) ?? [], url);
    if (page) return page;
    const options = { private: (await config())?.config.web?.private, network: networkOf(app.env), ...asked };
    return (await import("@errand/web")).fetchPage(url, options).catch((cause: unknown) => {
      const shown = clip(url.replace(/\/\/[^/]*@/, "//"), URL_SHOWN_MAX);
      throw new UsageError(`Cannot fetch ${shown}: ${messageOf(cause)}`, { cause });
    });
  }
  return (url, asked) => {
    const key = JSON.stringify([url, asked]);
    const page = pages.get(key) ?? fetch(url, asked);
    pages.set(key, page);
    return page;
  };
}

/** Takes a page from the recording, where that has the page. */
export const replaying =
  (recording: Recording | undefined, fetchPage: FetchPage): FetchPage =>
  async (url, asked) =>
    findPage(recording?.pages ?? [], url) ?? fetchPage(url, asked);

function findPage(pages: RecordedPage[], url: string): Page | undefined {
  const page = pages.find(({ urls }) => urls[0] === pageAddress(url));
  return page && pageFrom(page);
}

export function inputPagesOf(run: RunHandle): Promise<RecordedPage[]> {
  return Promise.all(run.state.plan.inputs.flatMap(([name, ref]) => (ref.urls ? recordPage(run, name, ref) : [])));
}

/** What a run took from the web. */
export async function recordWeb(run: RunHandle): Promise<Pick<Recording, "pages" | "fetches">> {
  const pages = await inputPagesOf(run);
  const fetches: Recording["fetches"] = [];
  for (const { url, path, file } of fetchesOf(run.state)) {
    if (!file || fetches.some((fetch) => fetch.url === url && fetch.page)) continue;
    if (path === undefined) fetches.push({ url, error: await run.read(file) });
    else fetches.push({ url, page: await recordPage(run, path, file) });
  }
  return { ...(pages.length > 0 && { pages }), ...(fetches.length > 0 && { fetches }) };
}

async function recordPage(run: RunHandle, name: string, ref: FileRef): Promise<RecordedPage> {
  const { urls = [], binary, text } = ref;
  const base64 = (await run.blobs.bytes(ref)).toString("base64");
  return { name, urls, base64, binary, text: text && (await run.read(ref)) };
}
