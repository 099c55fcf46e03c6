import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Home } from "../packages/stack/src/home.ts";
import { call, FLAT, gate, start, useHome } from "./support/project.ts";

const { home, project } = useHome();

const TASK = { output: { file: "out.json" }, strategy: "solo" };
const CALLS = [call("write_file", { path: "out.json", content: '[{"n":1}]' }), call("submit")];
const BATCH = ["run", ".", "--each", "n.txt=in/*", "--concurrency", "1"];
const COMPARISON = ["compare", ".", "--vary", "limits.steps=5", "--repeat", "3"];
/** It only ends a hang. */
const PATIENCE = { timeout: 100_000, interval: 100 };

/** A detached group of three runs, whose second run is held in its call to the model. */
async function detached(command, options) {
  const held = gate();
  let calls = 0;
  async function script() {
    if (++calls === 2) await held.pass();
    return { calls: CALLS, usage: FLAT };
  }
  const files = { "in/1": "1", "in/2": "2", "in/3": "3" };
  const made = await project({ task: TASK, files, script, ...options });
  const { id } = (await made.errand(...command, "--detach", "--out", "out", "--json")).json;
  await held.reached;
  const processes = (await made.errand("ps", "--json")).json;
  const pidOf = (name) => processes.find(({ service }) => service === name).pid;
  return {
    ...made,
    id,
    held,
    processes,
    driver: pidOf("driver"),
    supervisor: Number(execFileSync("ps", ["-o", "ppid=", "-p", `${pidOf("nats")}`], { encoding: "utf8" })),
    show: async () => (await made.errand("show", id, "--json")).json,
    /** Starts no command, which might help the group along. */
    written: (file) => expect.poll(() => existsSync(join(made.folder, "out", file)), PATIENCE).toBe(true),
    /** A command from another folder, which has no config. */
    elsewhere: (env, ...args) => start(args, { cwd: dirname(home), env: { ERRAND_HOME: home, ...env } }).done,
  };
}

test.each(["driver", "supervisor"])("a detached batch goes on by itself when its %s is killed", async (victim) => {
  const group = await detached(BATCH);
  process.kill(group[victim], "SIGKILL");
  // A new supervisor's parent asks the model again, and the old parent may still be waiting for this reply.
  group.held.open();
  await group.written("3/out.json");
  expect(await group.show()).toMatchObject({ status: "accepted", counts: { accepted: 3 } });
});

test("after every process is killed, a detached batch goes on with the first command that has its key", async () => {
  const { id, supervisor, processes, held, written, show, run } = await detached(BATCH);
  const pids = [supervisor, ...processes.map(({ pid }) => pid)];
  // All are frozen first, so that none reacts to the death of another.
  for (const signal of ["SIGSTOP", "SIGKILL"]) for (const pid of pids) process.kill(pid, signal);
  held.open();
  expect(await show()).toMatchObject({ status: "stopped", counts: { accepted: 1, stopped: 2 } });

  expect((await run()).stderr).toContain(`${id} was detached when the stack went down, and now goes on`);
  await written("3/out.json");
  expect(await show()).toMatchObject({ status: "accepted", counts: { accepted: 3 } });
});

test("after down, a detached comparison waits for an up that has its key, and then writes its report", async () => {
  const { errand, elsewhere, held, show, folder, server, options } = await detached(COMPARISON);
  await errand("down");
  held.open();
  await elsewhere({}, "up");
  expect(await show()).toMatchObject({ status: "stopped", detail: "The stack was taken down." });
  expect(server.requests).toHaveLength(2);

  await elsewhere(options.env, "up");
  const accepted = () => readFileSync(join(folder, "out/runs.csv"), "utf8").match(/,accepted,/g).length;
  await expect.poll(accepted, PATIENCE).toBe(3);
  expect(await show()).toMatchObject({ status: "finished" });
  expect(server.requests).toHaveLength(4);
});

test("a detached batch that saves to the user's database goes on with up, and not with a stray run", async () => {
  const output = { ...TASK.output, store: { database: "shop", table: "numbers", key: "n" } };
  const { id, errand, run, held, written } = await detached(BATCH, {
    task: { ...TASK, output },
    config: { databases: { shop: { urlEnv: "SHOP_URL" } } },
    env: { SHOP_URL: "sqlite:shop.db" },
  });
  await errand("down");
  held.open();
  expect(await run()).toMatchObject({ code: 0, stderr: expect.not.stringContaining(id) });

  expect((await errand("up")).stderr).toContain(id);
  await written("3/out.json");
});

test("on a bus elsewhere, a detached batch is driven where its files are", async () => {
  const files = { "in/1": "1", "in/2": "2" };
  const { errand, folder } = await project({ task: TASK, files, script: () => ({ calls: CALLS, usage: FLAT }) });
  await errand("up");
  const { url, creds } = new Home(home).address("client");
  const env = { ERRAND_URL: url, ERRAND_CREDS: creds };
  const { json } = await start([...BATCH, "--detach", "--out", "out", "--json"], { cwd: folder, env }).done;
  await expect.poll(() => existsSync(join(folder, "out/2/out.json")), PATIENCE).toBe(true);
  expect(existsSync(join(folder, ".errand/logs", `${json.id}.log`))).toBe(true);
});

test("a detached batch that a person has stopped stays stopped", async () => {
  const { id, start, errand, held, show, server } = await detached(BATCH);
  const follower = start("resume", id);
  // Its first line is that of the first item, which it prints once it listens for Ctrl-C.
  await new Promise((resolve) => follower.child.stdout.once("data", resolve));
  follower.child.kill("SIGINT");
  await follower.done;
  const drivers = async () => (await errand("ps", "--json")).json.filter(({ service }) => service === "driver");
  await expect.poll(drivers, PATIENCE).toEqual([]);
  held.open();

  expect((await errand("up")).stderr).not.toContain(id);
  expect(await show()).toMatchObject({ status: "stopped", counts: { accepted: 1, stopped: 2 } });
  expect(server.requests).toHaveLength(2);
});
