import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, release, totalmem, type } from "node:os";
import { join } from "node:path";
import { VERSION as OPENAI } from "openai/version";
import { findNatsServer } from "../packages/launcher/src/index.js";
import { findPostgres } from "./contenders/postgres.js";

/** @type {(path: string) => { version: string, dependencies: Record<string, string> }} */
const manifest = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));

/** @type {(program: string) => string} */
export const versionOf = (program) => /\d[\d.]+/.exec(execFileSync(program, ["--version"], { encoding: "utf8" }))[0];

/**
 * @param {string[]} names the contenders that ran
 * @returns {Promise<string>}
 */
export async function describeMachine(names) {
  const versions = [
    `errand ${manifest("../package.json").version}`,
    `Node ${process.versions.node}`,
    `NATS ${versionOf(await findNatsServer())}`,
    `openai ${OPENAI}`,
  ];
  const { dependencies } = manifest("package.json");
  const peers = (prefix) =>
    Object.entries(dependencies)
      .filter(([name]) => name.startsWith(prefix))
      .map((peer) => peer.join(" "));
  if (names.some((name) => name.startsWith("langgraph"))) versions.push(...peers("@langchain/"));
  if (names.some((name) => name.startsWith("dbos"))) {
    versions.push(...peers("@dbos-inc/"), `PostgreSQL ${versionOf(join(findPostgres(), "postgres"))}`);
  }
  const hardware = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${hardware}, ${type()} ${release()}. ${versions.join(", ")}.`;
}
