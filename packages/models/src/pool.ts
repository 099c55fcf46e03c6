import type { Agent } from "node:http";
import type { SecureContext } from "node:tls";
import type { ProxyServer } from "@errand/network";
import { agentFor } from "@errand/network/agent";
import { LRUCache } from "lru-cache";

/** Shorter than the five seconds after which Node, uvicorn and Apache close an idle connection. */
const KEEP_MS = 3000;
const DISTRUST_MS = 600_000;

export interface Route {
  url: URL;
  proxy: ProxyServer | undefined;
  secureContext: SecureContext | undefined;
}

/** The idle connections of each route, with the most recently used last. */
const idle = new Map<string, PooledConnection[]>();
/** The routes on which a reused connection has lost a request. */
const distrusted = new LRUCache<string, true>({ max: 1000, ttl: DISTRUST_MS });

/** An HTTP agent with a single connection, which serves one request at a time. */
export class PooledConnection {
  readonly agent: Agent;
  readonly #key: string;
  readonly #secureContext: SecureContext | undefined;
  readonly #closing: AbortController;
  #expiry: NodeJS.Timeout | undefined;

  private constructor(key: string, { secureContext }: Route, agent: Agent, closing: AbortController) {
    this.agent = agent;
    this.#key = key;
    this.#secureContext = secureContext;
    this.#closing = closing;
  }

  /** An idle connection of this route, or else a new connection. */
  static async take(route: Route): Promise<PooledConnection> {
    const { url, proxy, secureContext } = route;
    const key = [url.origin, proxy?.origin, proxy?.authorization].join(" ");
    const kept = idle.get(key)?.findLast((other) => other.#secureContext === secureContext);
    if (kept && !distrusted.has(key)) return kept.#leavePool();
    const closing = new AbortController();
    const agent = await agentFor(url, proxy, { secureContext, signal: closing.signal });
    return new PooledConnection(key, route, agent, closing);
  }

  keep(): void {
    idle.set(this.#key, [...(idle.get(this.#key) ?? []), this]);
    this.#expiry = setTimeout(() => this.#leavePool().close(), KEEP_MS).unref();
  }

  /** A lost request may have been charged for, so a server that loses requests this way gets new connections for a while. */
  distrust(): void {
    distrusted.set(this.#key, true);
  }

  close(): void {
    this.agent.destroy();
    this.#closing.abort();
  }

  #leavePool(): this {
    clearTimeout(this.#expiry);
    const others = idle.get(this.#key)?.filter((other) => other !== this) ?? [];
    if (others.length > 0) idle.set(this.#key, others);
    else idle.delete(this.#key);
    return this;
  }
}
