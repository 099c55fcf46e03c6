import { BlockList, isIP } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import type { Network } from "./variables.ts";

const LOOPBACK = "localhost, 127.0.0.0/8, ::1";

/** A proxy is named wrongly, or will not let a request through. The message names the fix, and holds no password. */
export class ProxyError extends Error {}

export interface ProxyServer {
  /** The proxy's address with no user or password, so that it can be shown. */
  origin: string;
  /** The environment variable that names the proxy. */
  variable: string;
  /** The value of Proxy-Authorization. */
  authorization: string | undefined;
}

/** The proxy through which an address is reached, if any. */
export function proxyFor(target: URL, network: Network): ProxyServer | undefined {
  const variable = target.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const written = network[variable];
  if (!written || isListed(target, network.NO_PROXY ?? "")) return undefined;
  const url = parse(written);
  // A proxy on another machine would take a loopback address for its own.
  if (isListed(target, LOOPBACK) && !(url && isListed(url, LOOPBACK))) return undefined;
  if (!url) {
    throw new ProxyError(
      `${variable} is not the address of an HTTP proxy. Write it as http://user:password@host:port, with any / ? or # ` +
        `in the password as %2F, %3F or %23, or add ${target.hostname} to NO_PROXY.`,
    );
  }
  const credentials = credentialsOf(url);
  return { origin: url.origin, variable, authorization: credentials && `Basic ${credentials}` };
}

/** Each form in which a proxy or a program could quote a proxy's password. */
export function proxySecrets({ HTTPS_PROXY = "", HTTP_PROXY = "" }: Network): string[] {
  const urls = [HTTPS_PROXY, HTTP_PROXY].flatMap((written) => parse(written) ?? []);
  return urls.flatMap((url) => [credentialsOf(url) ?? "", url.password, percentDecode(url.password)]).filter(Boolean);
}

function parse(written: string): URL | undefined {
  const url = URL.parse(written.includes("://") ? written : `http://${written}`);
  // A password with a bare slash would be read as a host and a path, and the host is shown.
  const isWhole = url && !(url.pathname + url.search + url.hash).includes("@");
  return isWhole && /^https?:$/.test(url.protocol) ? url : undefined;
}

const credentialsOf = ({ username, password }: URL): string | undefined =>
  username || password ? Buffer.from(percentDecode(`${username}:${password}`)).toString("base64") : undefined;

/** The list is in NO_PROXY's form: `*`, domains, addresses and ranges, of which any may end in a port. */
function isListed(url: URL, list: string): boolean {
  const host = url.hostname.replace(/^\[|[\].]$/g, "");
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return list.split(/[\s,]+/).some((entry) => {
    const [, name = entry, wantedPort = port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
    return wantedPort === port && covers(name.toLowerCase().replace(/^(\[|\*?\.)|[\].]$/g, ""), host);
  });
}

function covers(name: string, host: string): boolean {
  if (name === "*") return true;
  const version = isIP(host);
  if (!version) return `.${host}`.endsWith(`.${name}`);
  const [family, bitsMax] = version === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  const [, address = name, bits = bitsMax] = /^(.*)\/(\d+)$/.exec(name) ?? [];
  if (isIP(address) !== version || Number(bits) > bitsMax) return false;
  const range = new BlockList();
  range.addSubnet(address, Number(bits), family);
  return range.check(host, family);
}
