import type { Agent } from "node:http";
import type { SecureContext } from "node:tls";
import type { ProxyServer } from "./proxy.ts";

/** For one request of `node:http` or `node:https`. `signal` ends its connection to the proxy. */
export async function agentFor(
  target: URL,
  { origin, authorization }: ProxyServer,
  connection: { secureContext: SecureContext | undefined; signal: AbortSignal },
): Promise<Agent> {
  const options = { ...connection, headers: authorization ? { "Proxy-Authorization": authorization } : {} };
  return target.protocol === "https:"
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(origin, options)
    : new (await import("http-proxy-agent")).HttpProxyAgent(origin, options);
}
