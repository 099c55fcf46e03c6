import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type Network, networkOf, withNetwork } from "@errand/network";
import type { CommandSource, UrlSource } from "@errand/protocol";
import { DEFAULT_INHERITED_ENV_VARS } from "@modelcontextprotocol/client/stdio";
import { basicCredentials, expand, variablesIn } from "../secrets.ts";
import type { ToolConfig } from "../source.ts";

export interface Launch {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  folder: string;
}

export interface Endpoint {
  url: string;
  headers: Record<string, string>;
  network: Network;
}

/** All that it takes to reach a server, secrets included. */
export type Address = Launch | Endpoint;

export function addressOf(source: CommandSource | UrlSource, { folder, env }: ToolConfig): Address {
  const network = networkOf(env);
  if ("command" in source) {
    const safe = Object.fromEntries(
      [...DEFAULT_INHERITED_ENV_VARS, "NODE_USE_ENV_PROXY"].map((name) => [name, env[name]]),
    );
    const own = filled(source.env, env);
    // A proxy variable in the config must override the shell's, even if the two differ in case.
    const inherited = withNetwork(safe, { ...network, ...networkOf(own) });
    return { command: source.command, args: source.args ?? [], env: { ...inherited, ...own }, folder };
  }
  const url = new URL(source.url);
  const credentials = basicCredentials(url);
  // fetch refuses an address that holds credentials.
  [url.username, url.password] = ["", ""];
  const headers = { ...(credentials && { authorization: `Basic ${credentials}` }), ...filled(source.headers, env) };
  return { url: url.href, headers, network };
}

function filled(settings: Record<string, string> | undefined, env: NodeJS.ProcessEnv): Record<string, string> {
  const entries = Object.entries(settings ?? {}).map(([name, text]) => {
    const unset = variablesIn(text).find((variable) => env[variable] === undefined);
    if (unset) throw new Error(`${name} needs the variable ${unset}, which is not set. Set it`);
    return [name, expand(text, env)];
  });
  return Object.fromEntries(entries);
}

/** Changes when a script on a server's command line is edited. */
export function editionOf(address: Address): string {
  if ("url" in address) return "";
  const scripts = [address.command, ...address.args].filter((word) =>
    /^[^\n]{1,200}\.([cm]?[jt]s|py|rb|sh)$/.test(word),
  );
  return scripts.map((script) => statSync(resolve(address.folder, script), { throwIfNoEntry: false })?.mtimeMs).join();
}
