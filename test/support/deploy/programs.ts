import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { onTestFailed, onTestFinished } from "vitest";
import { which } from "../../../packages/launcher/src/programs.js";
import { cleanEnv } from "../project.ts";

const LINES_SHOWN = 8;

/** For `skipIf`. Where a program is absent this says so. */
export function lacks(...programs) {
  const absent = programs.filter((program) => !which(program));
  if (absent.length > 0) console.warn(`Skipping the tests that need ${absent.join(" and ")} on PATH.`);
  return absent.length > 0;
}

/** A program's output. It throws if the program fails. */
export async function output(program, args, options) {
  return (await promisify(execFile)(program, args, { env: cleanEnv(), maxBuffer: 2 ** 26, ...options })).stdout;
}

/** Starts a server, which ends with the test at the latest. `ready` settles when it logs a matching line. */
export function daemon([program, ...args], { env, readyLine }) {
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "close").then(([code]) => code);
  const stop = (signal) => {
    child.kill(signal);
    return exited;
  };
  const log = [];
  const ready = new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      createInterface(stream).on("line", (line) => log.push(line) && readyLine.test(line) && resolve());
    }
    exited.then((code) => reject(new Error(`${args.join(" ")} exited ${code}:\n${log.join("\n")}`)), reject);
  });
  onTestFinished(() => stop("SIGKILL"));
  onTestFailed(() => console.log([args.join(" "), ...log.slice(-LINES_SHOWN)].join("\n")));
  return { ready, stop };
}

/** Distinct ports that are free just now. */
export async function freePorts(count) {
  const probes = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(probes.map((probe) => once(probe, "listening")));
  const ports = probes.map((probe) => probe.address().port);
  await Promise.all(probes.map((probe) => once(probe.close(), "close")));
  return ports;
}
