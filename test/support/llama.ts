import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { freePort } from "./ports.ts";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "llama-server"));
const program = process.env.ERRAND_LLAMA_SERVER ?? onPath.find(existsSync);
const writer = resolve(
  process.env.ERRAND_NOISE_MODEL ?? join(import.meta.dirname, "../../../shared/tools/noise-model"),
);
const READY = /all slots are idle/;

/** For `skipIf`. Where a program is absent this says so. */
export function hasLlama() {
  const absent = [
    !(program && existsSync(program)) && "put llama-server on PATH or in ERRAND_LLAMA_SERVER",
    !existsSync(writer) && "set ERRAND_NOISE_MODEL to the script that writes the model",
  ].filter(Boolean);
  if (absent.length > 0) console.warn(`Skipping the tests against llama.cpp: ${absent.join(", and ")}.`);
  return absent.length === 0;
}

/**
 * llama.cpp's real server, with a tiny model whose every reply is one of `calls` (`{ name, arguments }`), at random.
 * It serves all three APIs. `counters()` gives its own totals, as `{ uncachedInput, output }`.
 */
export async function startLlama(calls, { contextWindow = 32_768 } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "errand-llama-"));
  const weights = join(folder, "noise.gguf");
  await promisify(execFile)(writer, [weights, ...calls.map((call) => JSON.stringify(call))]);
  const port = await freePort();
  const flags = `--host 127.0.0.1 --port ${port} -c ${contextWindow} -np 1 -t 1 --jinja --metrics --offline`;
  const server = spawn(program, ["-m", weights, ...flags.split(" ")], { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "close").finally(() => rm(folder, { recursive: true, force: true }));

  const log = [];
  const ready = new Promise((resolve) => {
    createInterface(server.stderr).on("line", (line) => (READY.test(line) ? resolve(true) : log.push(line)));
  });
  if ((await Promise.race([ready, exited])) !== true) throw new Error(`llama-server ended:\n${log.join("\n")}`);

  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    async counters() {
      const metrics = await (await fetch(`${url}/metrics`)).text();
      const total = (name) => Number(new RegExp(`^llamacpp:${name}_total (\\S+)`, "m").exec(metrics)[1]);
      return { uncachedInput: total("prompt_tokens"), output: total("tokens_predicted") };
    },
    async close() {
      server.kill("SIGKILL");
      await exited;
    },
  };
}
