import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { Bus, endOfJournals, eraseJournal, Journal, splitJournal } from "../packages/bus/src/index.ts";
import { Home } from "../packages/stack/src/home.ts";
import { startFleet } from "./support/fleet.ts";
import { caller, HOOK_SECRET, startReceiver } from "./support/gateway.ts";
import { freePort } from "./support/ports.ts";
import { ANSWER, ANSWER_TASK, call, DONE, gate, steps, useHome } from "./support/project.ts";

const { home, project } = useHome();
const EVENTUALLY = { timeout: 60_000 };
const SHOP_TOKEN = "shop-0123456789abcdef";
const DELEGATE = [call("delegate", { task: "t" })];

/** The names of the streams that have a message for a run. */
async function streamsWith(bus, run) {
  const names = (await endOfJournals(bus)).map((_, index) => (index ? `ERRAND_JOURNAL_${index}` : "ERRAND_JOURNAL"));
  const infos = await Promise.all(
    names.map((name) => bus.manager.streams.info(name, { subjects_filter: `errand.*.${run}` })),
  );
  return infos.flatMap(({ config, state }) => (state.subjects ? config.name : []));
}

test("a home is split with a run waiting, and its old and new runs are followed, announced, restored and removed", async () => {
  const hooks = await startReceiver();
  const port = await freePort();
  const { errand, options } = await project({
    task: { name: "job", ...ANSWER_TASK },
    script: steps({ strong: [[call("ask", { question: "Which year?" })], DELEGATE, ANSWER], cheap: [DONE] }),
    config: {
      tasks: { job: "." },
      api: { port, tokens: { shop: { env: "SHOP_TOKEN" } } },
      webhooks: { all: { url: hooks.url, secretEnv: "HOOK_SECRET" } },
    },
    env: { SHOP_TOKEN, HOOK_SECRET },
  });
  const shop = caller(`http://127.0.0.1:${port}`, SHOP_TOKEN);
  const startRun = async (key) => (await shop.run({ task: "job" }, { "idempotency-key": key })).id;
  await errand("up");
  const old = await startRun("old");

  options.env.ERRAND_JOURNAL_STREAMS = "17";
  expect(await errand("up")).toMatchObject({ code: 2, stderr: expect.stringContaining("a number from 1 to 16") });
  options.env.ERRAND_JOURNAL_STREAMS = "16";
  expect((await errand("runs")).stderr).toContain("counts only when the stack starts");
  await errand("down");
  await errand("up");
  delete options.env.ERRAND_JOURNAL_STREAMS;

  const ids = [old, ...(await Promise.all(["a", "b", "c", "d"].map(startRun)))];
  for (const id of ids) {
    const before = await shop.events(id);
    await shop.post(`/v1/inbox/${(await shop.settled(id)).inbox[0].id}/answer`, { text: "2026" });
    const after = await shop.events(id, { "last-event-id": before.at(-1).id });
    expect([...before, ...after]).toEqual(await shop.events(id));
    expect(after.at(-1)).toMatchObject({ type: "ended", status: "accepted" });
  }
  const told = () => new Set(hooks.webhooks().map(({ type, data }) => `${data.id} ${type}`));
  const notices = new Set(ids.flatMap((id) => [`${id} run.asked`, `${id} run.ended`]));
  await vi.waitFor(() => expect(told()).toEqual(notices), EVENTUALLY);

  await errand("backup", "b.tgz");
  expect((await errand("restore", "b.tgz", "--json")).json).toMatchObject({ runs: 5, unfinished: [] });
  const bus = await Bus.connect(new Home(home).address("client"), "client");
  const places = await Promise.all(ids.map((id) => streamsWith(bus, id)));
  expect(places[0]).toEqual(["ERRAND_JOURNAL"]);
  expect(places.flat()).toContainEqual(expect.stringMatching(/_1\d$/));
  const placed = ids[places.findIndex(({ length }) => length === 2)];
  expect((await errand("result", placed, "--json")).json).toEqual([1]);
  expect((await errand("doctor")).stdout).toContain("over 16 journal streams");
  await errand("rm", placed);
  expect(await streamsWith(bus, placed)).toEqual([]);
  await bus.close();
});

test("guards that disagree on the number, and change it under running runs, give each run one journal", async () => {
  const held = gate();
  const fleet = await startFleet({ script: () => held.pass().then(() => ({ text: "Bye." })) });
  const guardWith = (streams) => fleet.serve("host-guard", { more: { ERRAND_JOURNAL_STREAMS: `${streams}` } }).ready;
  const [first] = await Promise.all([guardWith(4), fleet.serveAll("parent")]);
  const startRuns = () => Promise.all(Array.from({ length: 8 }, () => fleet.run({})));
  const early = await startRuns();
  await guardWith(1);
  const late = await startRuns();
  await first.kill();
  held.open();
  for (const { done } of [...early, ...late]) expect((await done()).status).toBe("unchecked");
  const [client, guard] = await Promise.all([fleet.client(), fleet.connectAs("host-guard")]);
  for (const { handle } of late) expect(await streamsWith(client, handle.id)).toEqual(["ERRAND_JOURNAL"]);

  // Writers race for a run's first commit while the number changes, and again after the run's removal.
  const [{ commit }] = await Array.fromAsync(late[0].handle.commits());
  for (let round = 0; round < 24; round++) {
    const run = `race${round % 12}`;
    const appends = [];
    for (const streams of [1, 2, 3, 4]) {
      const changed = splitJournal(guard, ((streams + round) % 4) + 1, 1);
      appends.push(
        new Journal(guard, run).append(commit, 0),
        changed.then(() => new Journal(guard, run).append(commit, 0)),
      );
    }
    const won = (await Promise.all(appends)).filter(Boolean);
    expect(await Array.fromAsync(new Journal(client, run).read(), ({ sequence }) => sequence)).toEqual(won);
    expect(won).toHaveLength(1);
    await eraseJournal(guard, run);
    expect(await streamsWith(client, run)).toEqual([]);
  }
});

test("users from before the setting go on with one stream, and a split is refused with the fix", async () => {
  const fleet = await startFleet({ script: () => ({ text: "Bye." }) });
  const users = join(fleet.folder, "users.conf");
  writeFileSync(users, readFileSync(users, "utf8").replace(/.*journal_\d.*\n/gi, ""));
  await fleet.nats[0].kill();
  await fleet.nats[0].start().ready;

  const refused = fleet.serve("host-guard", { more: { ERRAND_JOURNAL_STREAMS: "2" } });
  await expect(refused.ready).rejects.toThrow("Run `errand credentials` again");
  await fleet.serveAll("host-guard", "parent");
  expect((await (await fleet.run({})).done()).status).toBe("unchecked");
  expect(await endOfJournals(await fleet.client())).toHaveLength(1);
});
