import { cpSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findNatsServer } from "../../../packages/launcher/src/index.js";
import { canSync, natsVersion, SYNC_ALWAYS } from "../../../packages/stack/src/durability.ts";
import { daemon, freePorts } from "./programs.ts";

const PORTS = ["4222", "6222", "7071", "8222", "9464"];
const PATHS = /(?<=^|")\/(?:data|etc|run|state|var)\b/g;

/**
 * Runs containers as plain processes. Each gets a loopback address for its name, and a folder for its root that holds
 * only its mounts. Nothing in its arguments, environment or config changes but addresses, ports and the root.
 */
export async function plainNetwork(folder, image) {
  const ports = await freePorts(PORTS.length);
  const hosts = [];
  function ip(host) {
    if (!hosts.includes(host)) hosts.push(host);
    return `127.0.0.${hosts.indexOf(host) + 2}`;
  }
  const port = (number) => ports[PORTS.indexOf(`${number}`)];

  function unpack({ host, args, env, mounts }) {
    const root = mkdtempSync(join(folder, `${host}-`));
    const local = (text) =>
      text
        .replaceAll(new RegExp(`(?<=^|:)(${PORTS.join("|")})\\b`, "g"), port)
        .replaceAll("0.0.0.0", ip(host))
        .replaceAll(/(?<=\/\/|@)[a-z][\w.-]*(?=:\d+(?:[,"]|$))/g, ip)
        .replaceAll(PATHS, (path) => root + path);
    for (const [target, source] of Object.entries(mounts)) {
      mkdirSync(dirname(root + target), { recursive: true });
      if (target.startsWith("/etc/nats")) cpSync(source, root + target, { recursive: true });
      else symlinkSync(source, root + target);
    }
    const variables = Object.entries(env ?? {}).map(([name, value]) => [name, local(value)]);
    return { local, args: args.map(local), env: { PATH: process.env.PATH, ...Object.fromEntries(variables) } };
  }

  async function start(container) {
    if (container.service !== "nats") {
      const { args, env } = unpack({ ...container, env: { ...image.env, ...container.env } });
      return daemon([...image.entrypoint, ...args], { env, readyLine: /"msg":"ready"/ });
    }
    const { args, env, local } = unpack(container);
    const config = args[args.indexOf("--config") + 1];
    const [program, text] = [await findNatsServer(), local(readFileSync(config, "utf8"))];
    writeFileSync(config, canSync(natsVersion(program)) ? text : text.replace(SYNC_ALWAYS, ""));
    return daemon([program, ...args], { env, readyLine: /Server is ready/ });
  }

  /** Starts them all at once, and gives a function that stops them in the reverse order. */
  async function up(containers) {
    const running = await Promise.all(containers.map(start));
    await Promise.all(running.map(({ ready }) => ready));
    return async () => {
      const codes = {};
      for (const [i, { host }] of [...containers.entries()].reverse()) codes[host] = await running[i].stop("SIGTERM");
      return codes;
    };
  }

  return { ip, port, address: (host, number) => `${ip(host)}:${port(number)}`, unpack, up };
}
