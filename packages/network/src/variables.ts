import { resolve } from "node:path";

export const PROXY_VARIABLES = ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"];
export const CERTIFICATE_VARIABLES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"];

/**
 * The variables above that are set, by their names in capitals. Paths are absolute, so they mean the same in any
 * folder.
 */
export type Network = Record<string, string>;

export function networkOf(env: NodeJS.ProcessEnv): Network {
  const network: Network = {};
  for (const name of PROXY_VARIABLES) {
    // The name in lower case comes first, as it does for curl.
    const value = env[name.toLowerCase()] || (env[name] ?? env[name.toLowerCase()]);
    if (value !== undefined) network[name] = value.trim();
  }
  for (const name of CERTIFICATE_VARIABLES) if (env[name]) network[name] = resolve(env[name]);
  return network;
}

/**
 * An environment with this network's variables in place of its own. Programs differ on the case of a proxy's variable,
 * so both cases are set.
 */
export function withNetwork<Value>(env: Record<string, Value>, network: Network): Record<string, Value | string> {
  const others = Object.entries(env).filter(
    ([name]) => !PROXY_VARIABLES.includes(name.toUpperCase()) && !CERTIFICATE_VARIABLES.includes(name),
  );
  const lowerCase = PROXY_VARIABLES.flatMap((name) => (network[name] ? [[name.toLowerCase(), network[name]]] : []));
  return { ...Object.fromEntries([...others, ...lowerCase]), ...network };
}
