import { lookup } from "node:dns/promises";
import { STATUS_CODES } from "node:http";
import { isIP, type LookupFunction } from "node:net";
import { aborted } from "node:util";
import { dispatcherFor, explainFetchFailure, type Network, proxyFor } from "@errand/network";
import { clip, messageOf } from "@errand/protocol";
import { allowedAddresses, checkUrl, FetchError, type FetchRules } from "./addresses.ts";

const MB = 2 ** 20;
const LIMITS = { bytes: 20 * MB, timeMs: 30_000, redirects: 10 };
const REDIRECTS = [301, 302, 303, 307, 308];
const SHOWN_MAX = 200;
const HEADERS = { "user-agent": "Mozilla/5.0 (compatible; errand)", accept: "text/html, */*;q=0.8" };

export interface DownloadOptions extends FetchRules {
  network: Network;
  signal?: AbortSignal;
  /** The size is that after decompression, and the time is for all redirects together. */
  limits?: Partial<typeof LIMITS>;
}

export interface Download {
  /** The address that was asked for, and each that a redirect led to. */
  urls: string[];
  contentType: string;
  bytes: Buffer;
}

type Settings = DownloadOptions & { signal: AbortSignal; bytesMax: number };

/** A GET request with no cookies or credentials. Each redirect is checked as the first address is. Throws a `FetchError`. */
export async function download(written: string, options: DownloadOptions): Promise<Download> {
  const { bytes: bytesMax, timeMs, redirects } = { ...LIMITS, ...options.limits };
  const deadline = AbortSignal.timeout(timeMs);
  const signal = AbortSignal.any([deadline, ...(options.signal ? [options.signal] : [])]);
  const urls: string[] = [];
  for (let next = written; urls.length <= redirects; ) {
    try {
      const url = checkUrl(next, options);
      const answer = await ask(url, { ...options, signal, bytesMax });
      urls.push(url.href);
      if (!("location" in answer)) return { urls, ...answer };
      next = URL.parse(answer.location, url.href)?.href ?? answer.location;
    } catch (cause) {
      const why = deadline.aborted ? `it took longer than ${timeMs / 1000} s, the limit for a page.` : explain(cause);
      const way = urls.length > 0 ? `it redirects to ${clip(next, SHOWN_MAX)}, and ` : "";
      throw new FetchError(way + why, { cause });
    }
  }
  throw new FetchError(`it redirects more than ${redirects} times.`);
}

async function ask(url: URL, settings: Settings): Promise<{ location: string } | Omit<Download, "urls">> {
  const { network, signal, bytesMax } = settings;
  const isProxied = proxyFor(url, network) !== undefined;
  const allowed = allowedAddresses(url, await resolve(url, isProxied, signal), settings, isProxied);
  const addresses = allowed.map((address) => ({ address, family: isIP(address) }));
  // A second lookup could give another answer than the one that was checked.
  const pinned: LookupFunction = (_, { all }, done) =>
    process.nextTick(done, null, all ? addresses : allowed[0], addresses[0]?.family);
  const dispatcher = await dispatcherFor(network, pinned);
  const ended = new AbortController();
  try {
    const request = {
      headers: HEADERS,
      redirect: "manual",
      signal: AbortSignal.any([signal, ended.signal]),
      dispatcher,
    };
    const { status, headers, body } = await fetch(url, request as object);
    const location = headers.get("location");
    // A header's bytes arrive as Latin-1, and servers write an address in UTF-8.
    if (REDIRECTS.includes(status) && location) return { location: Buffer.from(location, "latin1").toString() };
    if (status >= 300)
      throw new FetchError(`the server answered ${status} ${STATUS_CODES[status] ?? ""}`.trim().concat("."));
    const tooLarge = new FetchError(`it is larger than ${bytesMax / MB} MB, the limit for a page.`);
    if (Number(headers.get("content-length")) > bytesMax) throw tooLarge;
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of body ?? []) {
      size += chunk.length;
      if (size > bytesMax) throw tooLarge;
      chunks.push(chunk);
    }
    return { contentType: headers.get("content-type") ?? "", bytes: Buffer.concat(chunks) };
  } finally {
    ended.abort();
    await dispatcher.destroy();
  }
}

/** Behind a proxy, this machine may be unable to resolve a public name. */
async function resolve(url: URL, isProxied: boolean, signal: AbortSignal): Promise<string[]> {
  const found = lookup(url.hostname.replace(/^\[|\]$/g, ""), { all: true }).catch(({ code }: NodeJS.ErrnoException) => {
    if (isProxied) return [];
    throw new FetchError(`the host ${url.hostname} was not found (${code}). Check its spelling.`);
  });
  const addresses = await Promise.race([found, aborted(signal, found)]);
  signal.throwIfAborted();
  return addresses?.map(({ address }) => address) ?? [];
}

function explain(error: unknown): string {
  if (error instanceof FetchError) return error.message;
  return (explainFetchFailure(error) ?? messageOf((error as Error).cause ?? error)).replace(/\.?$/, ".");
}
