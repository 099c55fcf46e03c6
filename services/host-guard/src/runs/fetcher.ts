import { posix } from "node:path";
import { Blobs, type Bus, parse } from "@errand/bus";
import { networkOf } from "@errand/network";
import {
  bytesOf,
  clip,
  count,
  digest,
  type ExternalResult,
  type FileRef,
  fetchesOf,
  isObject,
  messageOf,
  type Page,
  pageFrom,
  RESULTS_FOLDER,
  Recording,
  type Run,
  readsSources,
} from "@errand/protocol";
import pLimit from "p-limit";
import type { Review } from "../core/external.ts";
import type { FindHostConfig } from "../planning/host-config.ts";

const FETCHES_AT_ONCE = 16;
const FETCHES_A_RUN_MAX = 1000;
const URL_SHOWN_MAX = 200;

/** `store` can be repeated after an outage of the bus, and does not fetch again. */
export type FetchOutcome = { store(): Promise<ExternalResult> } | { halfDone: string };

/** Many addresses end alike. */
const nameFor = (url: string, name: string): string => `${digest(url).slice(0, 8)}-${posix.basename(name)}`;
const pathOf = (name: string): string => `${RESULTS_FOLDER}web/${posix.basename(name)}`;
const cannotFetch = (url: string, why: string): string => `Cannot fetch ${clip(url, URL_SHOWN_MAX)}: ${why}`;

/** Makes the agents' calls to `fetch`. A run fetches each page once, and a replay fetches none. */
export class Fetcher {
  private readonly bus: Bus;
  private readonly env: NodeJS.ProcessEnv;
  private readonly findHostConfig: FindHostConfig;
  private readonly inTurn = pLimit(FETCHES_AT_ONCE);
  private readonly closed = new AbortController();

  constructor(bus: Bus, env: NodeJS.ProcessEnv, findHostConfig: FindHostConfig) {
    this.bus = bus;
    this.env = env;
    this.findHostConfig = findHostConfig;
  }

  /** @param earlier how many calls to `fetch` the run has made */
  async review({ plan }: Run, args: unknown, earlier: number): Promise<Review> {
    const url = isObject(args) ? args.url : undefined;
    if (typeof url !== "string") return { problem: 'fetch takes { "url": "https://…" }.' };
    if (earlier >= FETCHES_A_RUN_MAX)
      return { problem: `A run may make ${count(FETCHES_A_RUN_MAX, "call")} to fetch.` };
    const { checkUrl } = await import("@errand/web");
    try {
      return { arguments: { url: checkUrl(url, { hosts: plan.web ?? [] }).href }, needsApproval: false };
    } catch (error) {
      return { problem: cannotFetch(url, messageOf(error)) };
    }
  }

  /** Never rejects. `args` have passed `review`. */
  async call(run: Run, args: unknown, cancelled: AbortSignal): Promise<FetchOutcome> {
    const { url } = args as { url: string };
    const { web: hosts = [], replay, configFile } = run.plan;
    const earlier = fetchesOf(run);
    const given = run.plan.inputs
      .filter(([, { urls }]) => urls)
      .map(([name, file]) => ({ path: pathOf(nameFor(url, name)), file }));
    const saved = [...earlier, ...given].find(({ file }) => file?.urls?.includes(url));
    if (saved) return { store: async () => ({ file: saved.file, path: saved.path }) };
    if (replay) return { store: () => this.replay(run, replay.file, url) };

    const signal = AbortSignal.any([cancelled, this.closed.signal]);
    try {
      const { fetchPage } = await import("@errand/web");
      const { web } = (await this.findHostConfig(configFile))?.config ?? {};
      const options = { hosts, private: web?.private, network: networkOf(this.env), signal };
      const page = await this.inTurn(fetchPage, url, options);
      return { store: () => this.save(run, { ...page, name: nameFor(url, page.name) }) };
    } catch (error) {
      if (signal.aborted) return { halfDone: "fetch was cut off." };
      return { store: () => this.fail(run, `Error: ${cannotFetch(url, messageOf(error))}`) };
    }
  }

  close(): void {
    this.closed.abort();
  }

  /** An address that failed may have been tried again, so each try gets the next recorded outcome. */
  private async replay(run: Run, file: FileRef, url: string): Promise<ExternalResult> {
    const { fetches = [] } = parse(Recording, JSON.parse(await new Blobs(this.bus, run.id).get(file)));
    const tries = fetchesOf(run).filter((fetch) => fetch.url === url).length;
    const { page, error } = fetches.filter((fetch) => fetch.url === url)[tries] ?? {};
    if (page) return this.save(run, pageFrom(page));
    return this.fail(
      run,
      error ?? `Error: ${cannotFetch(url, "this run is a replay, and its recording lacks that page.")}`,
    );
  }

  private async fail({ id }: Run, message: string): Promise<ExternalResult> {
    return { file: await new Blobs(this.bus, id).put(message), isError: true };
  }

  /** A document is saved with its text. If that cannot be read, the call fails. */
  private async save(run: Run, { name, file }: Page): Promise<ExternalResult> {
    let { text } = file;
    if (file.binary && text === undefined) {
      const { readDocument, UnreadableFile } = await import("@errand/documents");
      try {
        ({ text } = await readDocument(bytesOf(file.content), name, {
          images: run.plan.output?.checks.some(readsSources),
        }));
      } catch (error) {
        if (error instanceof UnreadableFile) return this.fail(run, `Error: ${file.urls?.[0] ?? name} ${error.message}`);
        throw error;
      }
    }
    return { path: pathOf(name), file: await new Blobs(this.bus, run.id).put({ ...file, text }) };
  }
}
