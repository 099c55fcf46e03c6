import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { removeFolder, scratchFolder } from "../scratch.js";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";
/** PostgreSQL refuses to run as root. */
const NOBODY = { uid: 65534, gid: 65534 };

/** @returns {string} the folder of the newest server's programs */
export function findPostgres() {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).sort((a, b) => b - a) : [];
  const folders = versions.map((version) => join(DEBIAN_VERSIONS, version, "bin"));
  const found = folders.find((folder) => existsSync(join(folder, "initdb")));
  if (!found) throw new Error(`there is no PostgreSQL in ${DEBIAN_VERSIONS}. \`apt-get install postgresql\` adds it.`);
  return found;
}

/**
 * Starts a new server on loopback, with PostgreSQL's own defaults.
 * @param {"on" | "off"} synchronousCommit
 * @returns {Promise<{ url: string, bytes: () => number, stop: () => void }>} `bytes` leaves out the write-ahead log
 */
export async function startPostgres(synchronousCommit) {
  const [folder, password, port] = [scratchFolder(), crypto.randomUUID(), await freePort()];
  const user = process.getuid() === 0 ? NOBODY : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const run = (program, ...args) =>
    execFileSync(join(findPostgres(), program), args, { cwd: folder, ...user, encoding: "utf8", stdio: "pipe" });

  writeFileSync(join(folder, "password"), password);
  run("initdb", "-D", "data", "-U", "bench", "-E", "UTF8", "-A", "scram-sha-256", "--pwfile=password", "--no-sync");
  const options = `-h 127.0.0.1 -p ${port} -k '' -c synchronous_commit=${synchronousCommit}`;
  run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options);
  const stop = () => {
    process.off("exit", stop);
    run("pg_ctl", "stop", "-D", "data", "-m", "immediate");
    removeFolder(folder);
  };
  process.prependListener("exit", stop);

  const url = `postgresql://bench:${password}@127.0.0.1:${port}/postgres`;
  return { url, stop, bytes: () => Number(run("psql", "-XAtc", "SELECT pg_database_size('postgres')", url)) };
}

/** @returns {Promise<number>} */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
