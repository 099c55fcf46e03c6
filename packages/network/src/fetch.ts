import type { LookupFunction } from "node:net";
import type { Dispatcher } from "undici";
import { distrusts, secureContextOf, TRUST_ADVICE } from "./certificates.ts";
import { proxyFor } from "./proxy.ts";
import type { Network } from "./variables.ts";

/** undici is slow to load, so it is loaded on demand. It is CommonJS, so a bundle has only its default export. */
const loadUndici = async (): Promise<typeof import("undici").default> => (await import("undici")).default;

/** Node's `fetch`, over this network in place of the process's own. */
export function fetchWith(network: Network): typeof fetch {
  let dispatcher: Promise<Dispatcher> | undefined;
  return async (url, init) => {
    dispatcher ??= dispatcherFor(network);
    return fetch(url, { ...init, dispatcher: await dispatcher } as object);
  };
}

/** Sends every `fetch` of this process through the network's proxy, if it has one. */
export async function routeGlobalFetch(network: Network): Promise<void> {
  if (!network.HTTPS_PROXY && !network.HTTP_PROXY) return;
  (await loadUndici()).setGlobalDispatcher(await dispatcherFor(network));
}

/** What is behind "fetch failed". Undefined for any other error. */
export function explainFetchFailure(error: unknown): string | undefined {
  let cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
  while (cause?.cause instanceof Error) cause = cause.cause;
  if (!(cause instanceof Error)) return undefined;
  const { code, message } = cause;
  if (/proxy/i.test(message)) return `the proxy did not let it through: ${message}`;
  if (typeof code !== "string") return undefined;
  return `the connection failed (${code})${distrusts(code) ? `. ${TRUST_ADVICE}` : ""}`;
}

/** @param lookup resolves the hosts that are reached without a proxy */
export async function dispatcherFor(network: Network, lookup?: LookupFunction): Promise<Dispatcher> {
  const { Agent, ProxyAgent } = await loadUndici();
  const trust = { secureContext: secureContextOf(network) };
  const direct = new Agent({ connect: { ...trust, ...(lookup && { lookup }) } });
  const proxies = new Map<string, Dispatcher>();
  return direct.compose((dispatchDirectly) => (request, handler) => {
    const proxy = proxyFor(new URL(request.origin ?? ""), network);
    if (!proxy) return dispatchDirectly(request, handler);
    const { origin: uri, authorization: token, variable } = proxy;
    // Many proxies open tunnels only to port 443, so plain HTTP asks for none.
    const agent =
      proxies.get(variable) ?? new ProxyAgent({ uri, token, proxyTunnel: false, proxyTls: trust, requestTls: trust });
    proxies.set(variable, agent);
    return agent.dispatch(request, handler);
  });
}
