import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { submitRun } from "../../packages/app/src/start.ts";
import { Bus } from "../../packages/bus/src/index.ts";
import { findNatsServer } from "../../packages/launcher/src/index.js";
import { summarize } from "../../packages/protocol/src/index.ts";
import { LoadedTask } from "../../packages/task/src/index.ts";
import { startModelServer } from "./model-server.ts";
import { freePort } from "./ports.ts";
import { COMMAND, cleanEnv, KEY, PRICES, start, writeFiles } from "./project.ts";

/** A process that the test can kill and start again. `ready` settles when its latest life has said so. */
function keep([command, ...args], options, readyLine) {
  const kept = {
    lines: [],
    start() {
      const child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
      kept.child = child;
      kept.exited = once(child, "close").then(([code]) => code);
      kept.ready = new Promise((resolve, reject) => {
        for (const stream of [child.stdout, child.stderr]) {
          createInterface(stream).on("line", (line) => kept.lines.push(line) && readyLine.test(line) && resolve(kept));
        }
        kept.exited.then(() => reject(new Error(`${args.join(" ")} ended:\n${kept.lines.slice(-20).join("\n")}`)));
      });
      kept.ready.catch(() => {});
      return kept;
    },
    kill(signal = "SIGKILL") {
      kept.child.kill(signal);
      return kept.exited;
    },
  };
  return kept.start();
}

/**
 * A deployment out of plain processes: NATS servers with generated users, and services that share nothing but them.
 * @param natsConfig more lines for each server's config
 * @param host where the servers and the model listen
 */
export async function startFleet({
  script,
  nodes = 1,
  natsConfig = "",
  scheme = "nats",
  host = "127.0.0.1",
  env = {},
  pools,
  models = {},
  config: more,
  store,
}) {
  const folder = mkdtempSync(join(tmpdir(), "errand-fleet-"));
  const server = await startModelServer(script, host);
  const [processes, closers] = [[], []];
  onTestFinished(async () => {
    await Promise.all([...closers.map((close) => close()), ...processes.map((kept) => kept.kill())]);
    rmSync(folder, { recursive: true, force: true });
    await server.close();
  });
  await start(["credentials", "."], { cwd: folder }).done;

  const model = (name) => ({
    provider: "openai-compatible",
    model: name,
    baseUrl: `${server.url}/v1`,
    apiKeyEnv: "TEST_KEY",
    price: PRICES[name],
    ...models[name],
  });
  const config = {
    models: { strong: model("strong"), cheap: model("cheap") },
    parent: { model: "strong" },
    pools: pools ?? { general: { model: "cheap" } },
    ...more,
  };
  writeFiles(folder, { "errand.yaml": config });

  const ports = await Promise.all(Array.from({ length: 2 * nodes }, () => freePort()));
  const routes = ports.slice(nodes).map((port) => `"nats://127.0.0.1:${port}"`);
  const program = await findNatsServer();
  const nats = ports.slice(0, nodes).map((port, index) => {
    const cluster = `cluster { name: test, listen: "127.0.0.1:${ports[nodes + index]}", routes: [${routes}] }`;
    const lines = [
      `server_name: n${index}`,
      `listen: "${host}:${port}"`,
      `jetstream { store_dir: "${store ?? folder}/n${index}" }`,
      'include "users.conf"',
    ];
    writeFileSync(join(folder, `n${index}.conf`), [...lines, nodes > 1 ? cluster : "", natsConfig].join("\n"));
    return Object.assign(keep([program, "-c", `n${index}.conf`], { cwd: folder }, /Server is ready/), { port });
  });
  processes.push(...nats);
  await Promise.all(nats.map(({ ready }) => ready));
  const url = nats.map(({ port }) => `${scheme}://${host}:${port}`).join();
  const access = (role, at = url) => ({ ...env, ERRAND_URL: at, ERRAND_CREDS: join(folder, `${role}.nk`) });

  /**
   * @param prefix a command to run it under
   * @param command another build's
   */
  function serve(service, { args = [], via, prefix = [], command = COMMAND, cwd = folder, more = {} } = {}) {
    const key = service === "parent" || service === "worker" ? { TEST_KEY: KEY } : {};
    const options = { cwd, env: { ...cleanEnv(), ...access(service, via), ...key, ...more } };
    const kept = keep([...prefix, ...command, "serve", service, ...args], options, /"msg":"ready"/);
    processes.push(kept);
    return kept;
  }

  async function connectAs(role) {
    const bus = await Bus.connect({ url, creds: join(folder, `${role}.nk`) }, role);
    closers.push(() => bus.close());
    return bus;
  }

  let connecting = null;
  async function client() {
    connecting ??= connectAs("client");
    return connecting;
  }

  /** Starts a run from this process, which is much quicker than the command. `done` gives its summary. */
  async function run(task, files = {}, options = {}) {
    const taskFolder = mkdtempSync(join(folder, "task-"));
    writeFiles(taskFolder, { "task.yaml": { name: "task", goal: "Do it.", ...task }, ...files });
    const handle = await submitRun(await client(), await LoadedTask.load(taskFolder), {
      labels: {},
      config,
      choice: {},
      ...options,
    });
    return { handle, done: () => handle.settled().then(() => summarize(handle.state, Date.now())) };
  }

  return {
    folder,
    server,
    nats,
    serve,
    run,
    client,
    connectAs,
    closers,
    serveAll: (...services) => Promise.all(services.map((service) => serve(service).ready)),
    command: (...args) => start(args, { cwd: folder, env: access("client") }),
  };
}

/**
 * A TCP relay to a port, whose connections can be cut.
 * `link.intercept(text)` sees what the server sends. If it gives a promise, that text is lost with its connection,
 * and the link stays cut until the promise settles.
 */
export async function startLink(port, closers) {
  const sockets = new Set();
  const link = { isCut: false };
  const relay = createServer((near) => {
    if (link.isCut) return near.destroy();
    const far = connect(port, "127.0.0.1").on("data", (data) => {
      const outage = link.intercept?.(`${data}`);
      if (!outage) return;
      link.cut();
      outage.finally(() => {
        link.isCut = false;
      });
    });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from
        .on("error", () => {})
        .on("close", () => sockets.delete(from) && to.destroy())
        .pipe(to);
    }
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  link.url = `nats://127.0.0.1:${relay.address().port}`;
  link.cut = () => {
    link.isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  closers.push(() => relay.close() && link.cut());
  return link;
}
