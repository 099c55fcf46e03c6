// Which addresses a task names. Whether an address may be reached at all is decided in packages/web.
import { z } from "zod";
import type { UserTool } from "./stored/tools.ts";

/** The source under which a run pins `fetch` beside the user's tools. No source in a config can have this name. */
export const WEB_SOURCE = "(web)";
export const FETCH_TOOL = "fetch";

export const isFetch = ({ source }: UserTool): boolean => source === WEB_SOURCE;

/** Whether an input is written as an address, and not as a path. */
export const isUrl = (written: string): boolean => /^[a-z][a-z\d+.-]+:\/\//i.test(written);

/** The one spelling of a page's address. A fragment never reaches the server, so it is left out. */
export const pageAddress = (written: string): string | undefined => URL.parse(written)?.href.replace(/#.*/, "");

function parseHost(pattern: string): { isDomain: boolean; host: string; port?: string } | undefined {
  const [, star, name, port] = /^(\*\.)?(\[[\da-f:.]+\]|[^\s*/:?#@\\]+)(?::(\d{1,5}))?$/i.exec(pattern) ?? [];
  const url = name === undefined ? null : URL.parse(`http://${name}`);
  return url ? { isDomain: star !== undefined, host: hostOf(url), port } : undefined;
}

export const isHostPattern = (pattern: string): boolean => parseHost(pattern) !== undefined;

export const HostPattern = z
  .string()
  .refine(
    (pattern) => pattern === "*" || isHostPattern(pattern),
    'give a host with no scheme or path, such as docs.example.com or "*.example.org"',
  );

export const hostOf = ({ hostname }: URL): string => hostname.replace(/\.$/, "");
export const portOf = ({ port, protocol }: URL): string => port || (protocol === "https:" ? "443" : "80");

/** `*.example.org` stands for the hosts below example.org. A pattern with no port stands for every port. */
export function matchesHost(patterns: readonly string[], url: URL): boolean {
  return patterns.some((pattern) => {
    const wanted = parseHost(pattern);
    if (!wanted) return pattern === "*";
    const isHost = wanted.isDomain ? hostOf(url).endsWith(`.${wanted.host}`) : hostOf(url) === wanted.host;
    return isHost && (wanted.port ?? portOf(url)) === portOf(url);
  });
}
