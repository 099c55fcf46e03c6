import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { Toolbox } from "../src/index.ts";

export const eventually = (read) => expect.poll(read, { timeout: 60_000 });

/** A process that has ended may wait a while to be reaped. */
export function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** A toolbox, and a folder with a config's sources. Tools are called by name, once they have been listed. */
export function withTools(sources, files = {}, env = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "errand tools ")));
  const write = (name, text) => writeFileSync(join(folder, name), text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const config = { sources, folder, env: { PATH: process.env.PATH, ...env } };
  const logged = [];
  const toolbox = new Toolbox({ info: ({ line }) => logged.push(line) });
  onTestFinished(async () => {
    await toolbox.close();
    rmSync(folder, { recursive: true, force: true });
  });
  const tools = {};
  return {
    config,
    toolbox,
    tools,
    logged,
    write,
    read: (name) => readFileSync(join(folder, name), { encoding: "utf8", flag: "a+" }),
    async list(taken = []) {
      const listed = await toolbox.list(config, Object.keys(sources), taken);
      for (const tool of listed.tools) tools[tool.name] = tool;
      return listed;
    },
    review: (name, args = {}, calls = []) =>
      toolbox.review(config, tools[name], args, { calls, labels: { team: "a" } }),
    call: (name, args = {}, signal = new AbortController().signal) =>
      toolbox.call(config, tools[name], args, { idempotencyKey: "key-1", labels: { team: "a" }, signal }),
  };
}
