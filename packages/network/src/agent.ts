import { Agent } from "node:http";
import { Agent as HttpsAgent } from "node:https";
import type { SecureContext } from "node:tls";
import type { ProxyServer } from "./proxy.ts";

/** For `node:http` or `node:https`. The agent keeps its connection alive, and `signal` ends a connection to the proxy. */
export async function agentFor(
  target: URL,
  proxy: ProxyServer | undefined,
  { secureContext, signal }: { secureContext: SecureContext | undefined; signal: AbortSignal },
): Promise<Agent> {
  const isSecure = target.protocol === "https:";
  if (!proxy) return new (isSecure ? HttpsAgent : Agent)({ keepAlive: true });
  const headers = proxy.authorization ? { "Proxy-Authorization": proxy.authorization } : {};
  const options = { keepAlive: true, secureContext, signal, headers };
  return isSecure
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy.origin, options)
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy.origin, options);
}
