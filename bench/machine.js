import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, release, totalmem, type } from "node:os";
import { VERSION as OPENAI } from "openai/version";
import { findNatsServer } from "../packages/launcher/src/index.js";

/** @type {(path: string) => { version: string, dependencies: Record<string, string> }} */
const manifest = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));

/**
 * @returns {Promise<string>}
 */
export async function describeMachine() {
  const nats = execFileSync(await findNatsServer(), ["--version"], { encoding: "utf8" });
  const versions = [
    `errand ${manifest("../package.json").version}`,
    `Node ${process.versions.node}`,
    `NATS ${/\d[\w.-]+/.exec(nats)}`,
    `openai ${OPENAI}`,
  ];
  const hardware = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${hardware}, ${type()} ${release()}. ${versions.join(", ")}.`;
}
