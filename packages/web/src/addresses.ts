// Which addresses may be fetched. Nothing here opens a connection.
import { count, hostOf, matchesHost, pageAddress, portOf } from "@errand/protocol";
import ipaddr from "ipaddr.js";

const URL_LENGTH_MAX = 4096;
const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");
/** Azure serves each machine's own settings here, though the address is in a public range. */
const AZURE_PLATFORM = "168.63.129.16";
/** Names that mean something only inside one machine or network. */
const LOCAL_NAME = /^[^.]*$|\.(localhost|local|localdomain|internal|home\.arpa)$/;

/** A page cannot be fetched. The message gives the cause and the fix, and follows "Cannot fetch URL: ". */
export class FetchError extends Error {}

export interface FetchRules {
  /** The only hosts that may be asked. Without this, any host may. */
  hosts?: string[];
  /** The config's `web.private`. */
  private?: string[];
}

/** The address to ask for, if its form and its host are allowed. Throws a `FetchError`. */
export function checkUrl(written: string, { hosts }: FetchRules): URL {
  const url = URL.parse(pageAddress(written) ?? "");
  if (!url || !/^https?:$/.test(url.protocol))
    throw new FetchError("give a whole address that starts with https:// or http://.");
  if (url.username || url.password)
    throw new FetchError("an address is journalled, so it may hold no user name or password.");
  if (url.href.length > URL_LENGTH_MAX)
    throw new FetchError(`an address may have at most ${count(URL_LENGTH_MAX, "character")}.`);
  if (hosts && !matchesHost(hosts, url))
    throw new FetchError(`${url.host} is not among the hosts under the task's \`web\`: ${hosts.join(", ")}.`);
  return url;
}

/**
 * Those of a host's addresses that are public or are named in the config. Throws a `FetchError` if there are none.
 * @param addresses what the host resolves to, which is nothing if only a proxy can resolve it
 * @param isProxied a proxy chooses among the addresses by itself, so then all must be allowed
 */
export function allowedAddresses(
  url: URL,
  addresses: string[],
  { private: named = [] }: FetchRules,
  isProxied = false,
): string[] {
  if (matchesHost(named, url)) return addresses;
  const allowed = addresses.filter((address) => isPublic(address) || isNamed(address, portOf(url), named));
  if (addresses.length === 0 ? !LOCAL_NAME.test(hostOf(url)) : allowed.length >= (isProxied ? addresses.length : 1))
    return allowed;
  throw new FetchError(
    `${url.hostname} is not a public address. ` +
      `To allow it, add "${url.hostname}:${portOf(url)}" to \`web.private\` in the config.`,
  );
}

function isPublic(written: string): boolean {
  const address = ipaddr.process(written);
  if (address instanceof ipaddr.IPv4) return address.range() === "unicast" && `${address}` !== AZURE_PLATFORM;
  // A network with only IPv6 reaches each IPv4 address under this prefix.
  if (address.match(ipaddr.IPv6.parseCIDR("64:ff9b::/96"))) return isPublic(address.toByteArray().slice(-4).join("."));
  return address.range() === "unicast" && address.match(GLOBAL_UNICAST);
}

function isNamed(written: string, port: string, named: string[]): boolean {
  const address = ipaddr.process(written);
  const url = URL.parse(`http://${address.kind() === "ipv6" ? `[${address}]` : address}:${port}`);
  const ranges = named.filter((entry) => ipaddr.isValidCIDR(entry)).map((entry) => ipaddr.parseCIDR(entry));
  return (
    (url !== null && matchesHost(named, url)) ||
    ranges.some((range) => range[0].kind() === address.kind() && address.match(range))
  );
}
