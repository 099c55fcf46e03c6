import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { afterAll, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { startModelServer } from "./model-server.ts";

export const ROOT = join(import.meta.dirname, "../..");
export const KEY = "sk-test-0123456789abcdefghij";

/** With these prices, a call that reports FLAT costs $0.003 as the parent and $0.0003 as a worker. */
export const PRICES = { strong: { input: 2, output: 10 }, cheap: { input: 0.2, output: 1 } };
export const FLAT = { uncachedInput: 1000, output: 100 };

/** This process's environment, less all that would point errand at somebody's own keys, config or bus. */
export const cleanEnv = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(ANTHROPIC_|OPENAI_|AWS_|AZURE_|GOOGLE_|ERRAND_(HOME|URL|CREDS|CONFIG)|FORCE_COLOR)/.test(name),
    ),
  );

/** The command without its launcher, which only finds what the test run has found already. */
export const COMMAND = [
  process.execPath,
  "--disable-warning=ExperimentalWarning",
  join(process.env.ERRAND_BUILD, "cli.mjs"),
];

/** Starts the real command. `done` gives `{ code, stdout, stderr, json }`. */
export function start(args, { cwd, env = {}, input, command = COMMAND }) {
  const child = spawn(command[0], [...command.slice(1), ...args], {
    cwd,
    env: { ...cleanEnv(), ...env },
    stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
  });
  // A function types for itself.
  if (typeof input === "function") input(child);
  else child.stdin?.end(input);
  const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => text(stream.pipe(new PassThrough())));
  const done = Promise.all([stdout, stderr, once(child, "close")]).then(([stdout, stderr, [code]]) => ({
    code,
    stdout,
    stderr,
    get json() {
      if (!stdout) throw new Error(`errand ${args.join(" ")} exited ${code} with no output:\n${stderr}`);
      return JSON.parse(stdout);
    },
  }));
  return { child, done };
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(
      join(folder, name),
      isRaw ? content : name.endsWith(".yaml") ? stringify(content) : JSON.stringify(content),
    );
  }
}

/**
 * A home for the tests of one file, whose stack ends with them. `project()` gives a test a folder of its own that
 * uses it: a task, a config with "strong", "cheap" and any other `models`, and a scripted server that plays them.
 */
export function useHome() {
  const base = mkdtempSync(join(tmpdir(), "errand-test-"));
  const home = join(base, "home");
  afterAll(async () => {
    await start(["down"], { cwd: base, env: { ERRAND_HOME: home } }).done;
    rmSync(base, { recursive: true, force: true });
  });

  async function project({ task = {}, files = {}, script = () => ({}), config = {}, models = {}, env = {} } = {}) {
    const server = await startModelServer(script);
    onTestFinished(() => server.close());
    const folder = mkdtempSync(join(base, "project-"));
    const model = (name) => {
      const provider = models[name]?.provider ?? "openai-compatible";
      const baseUrl = provider === "anthropic" ? server.url : `${server.url}/v1`;
      return { provider, model: name, baseUrl, apiKeyEnv: "TEST_KEY", price: PRICES[name], ...models[name] };
    };
    writeFiles(folder, {
      "task.yaml": { goal: "Do it.", ...task },
      "errand.yaml": {
        models: Object.fromEntries(["strong", "cheap", ...Object.keys(models)].map((name) => [name, model(name)])),
        parent: { model: "strong" },
        pools: { general: { model: "cheap" } },
        ...config,
      },
      ...files,
    });
    const options = { cwd: folder, env: { ERRAND_HOME: home, TEST_KEY: KEY, ...env } };
    const errand = (...args) => start(args, options).done;
    return {
      folder,
      server,
      errand,
      options,
      start: (...args) => start(args, options),
      run: (...args) => errand("run", ".", "--json", ...args),
      events: async (id) => (await errand("log", id, "--json")).json,
      /** The requests that one model got. */
      sent: (name) => server.requests.filter((request) => request.model === name),
    };
  }
  return { home, project };
}

export const call = (name, args = {}) => ({ name, arguments: args });

/** A script in which each model makes the listed calls, a list a step. A step may be a function of the request. */
export const steps = (plays) => async (request) => {
  const play = plays[request.model][request.step - 1];
  if (play === undefined) throw new Error(`${request.model} has no step ${request.step}. It was sent: ${request.last}`);
  const answer = typeof play === "function" ? await play(request) : play;
  return Array.isArray(answer) ? { calls: answer, usage: FLAT } : { usage: FLAT, ...answer };
};

/** A point in a script that the test can wait for, and that holds the reply until the test opens it. */
export function gate() {
  const [arrival, opening] = [Promise.withResolvers(), Promise.withResolvers()];
  return {
    reached: arrival.promise,
    open: opening.resolve,
    pass() {
      arrival.resolve();
      return opening.promise;
    },
  };
}

/** The smallest task with an output, and the calls that get it accepted. */
export const ANSWER_TASK = { output: { file: "out.json", schema: { type: "array", items: { type: "integer" } } } };
export const ANSWER = [call("write_file", { path: "out.json", content: "[1]" }), call("submit")];
export const DONE = [call("report", { status: "done", summary: "Done." })];
