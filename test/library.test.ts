import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import { connect } from "../packages/sdk/src/errand.js";
import { exampleIn } from "./support/docs.ts";
import {
  ANSWER,
  ANSWER_TASK,
  call,
  DONE,
  gate,
  KEY,
  ROOT,
  start,
  steps,
  useHome,
  writeFiles,
} from "./support/project.ts";

const { home, project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);
const usage = (pattern) => ({ code: "ERRAND_USAGE", message: like(pattern) });
const submit = (path, content) => [call("write_file", { path, content }), call("submit")];

async function connected(options) {
  const made = await project(options);
  vi.stubEnv("TEST_KEY", KEY);
  const errand = await connect({ home, config: join(made.folder, "errand.yaml"), url: "" });
  onTestFinished(() => errand.close());
  return { ...made, command: made.errand, errand };
}

/** Runs a program that imports a linked clone. The default is the user's own Node, however old. */
function program({ folder, options }, text, node = "node") {
  writeFiles(folder, { "main.mjs": text });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/errand"));
  symlinkSync(join(ROOT, "node_modules/zod"), join(folder, "node_modules/zod"));
  const PATH = process.env.PATH.replace(dirname(process.execPath) + delimiter, "");
  return start(["main.mjs"], { cwd: folder, env: { ...options.env, PATH }, command: [node] }).done;
}

test("the manual's program runs, and exits though it never closes", async () => {
  const jobs = JSON.stringify([{ title: "Cook", url: "/1" }]);
  const made = await project({
    files: { "page.html": '<a href="/1">Cook</a>\u2028' },
    script: steps({ strong: [submit("jobs.json", jobs)] }),
  });
  const { code, stdout, stderr } = await program(made, exampleIn("library.md", "start").replace(/.*close\(\).*/, ""));
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/^Cook \/1\naccepted 0.003\n$/);
});

test("on a supported Node, the library starts no process of its own and leaves the program's as it was", async () => {
  const made = await project({
    task: { output: { file: "out.json", schema: { type: "array", minItem: 1 } } },
    script: steps({ strong: [ANSWER] }),
    env: { ERRAND_HOME: "own-home", ERRAND_BUILD: undefined },
  });
  onTestFinished(() => made.errand("down"));
  const text = `
    import { spawnSync } from "node:child_process";
    import { connect } from "errand";
    const listeners = (emitter) => emitter.eventNames().map((name) => [String(name), emitter.listenerCount(name)]);
    const state = () =>
      JSON.stringify([process.env, process.cwd(), [process, process.stdout, process.stderr].map(listeners)]);
    process.stderr.write("");
    state();
    const before = state();
    const errand = await connect();
    const { value } = await (await errand.start(".")).result();
    const children = spawnSync("pgrep", ["-laP", String(process.pid)], { encoding: "utf8" }).stdout;
    console.log(JSON.stringify({ value, children, isSame: state() === before }));`;
  const { code, json, stderr } = await program(made, text, process.execPath);
  expect([code, json]).toEqual([0, { value: [1], children: "", isSame: true }]);
  expect(stderr).toMatch(/^warning: [^\n]*minItem[^\n]*\n$/);
});

test("events give the past and then follow, and giving up on a result leaves the run going", async () => {
  const held = gate();
  const { errand, folder, command, sent } = await connected({
    task: { ...ANSWER_TASK, inputs: ["absent.txt"] },
    script: steps({
      strong: [[call("delegate", { task: "Look." })], () => held.pass().then(() => submit("out.json", "{}")), ANSWER],
      cheap: [[call("read_file", { path: "absent.txt" })], DONE],
    }),
  });
  const options = { id: "follow", labels: { a: "b" }, inputs: { "absent.txt": { content: "here\u2028now" } } };
  const [run, twin] = await Promise.all([errand.start(folder, options), errand.start(folder, options)]);
  expect([twin.id, (await errand.get("follow")).id]).toEqual([run.id, run.id]);
  await held.reached;
  expect(sent("cheap")[1].last).toContain("here\u2028now");

  const patience = new AbortController();
  const waiting = run.result({ signal: patience.signal });
  patience.abort("enough");
  await expect(waiting).rejects.toBe("enough");
  expect(await run.show()).toMatchObject({ status: "running" });

  const events = [];
  for await (const event of run.events()) if (events.push(event) && event.type === "reported") held.open();
  const told = events.filter(({ type }) => type !== "charged").map(({ type, agent = "" }) => `${type} ${agent}`.trim());
  expect(told.join()).toBe(
    "started,replied parent,delegated w1,replied w1,replied w1,reported w1," +
      "replied parent,judged parent,replied parent,judged parent,ended",
  );
  expect(events.filter(({ type }) => type === "judged").map(({ passed }) => passed)).toEqual([false, true]);
  expect(await Array.fromAsync(run.events())).toEqual(events);

  const { value, ...summary } = await run.result();
  expect([value, summary.labels]).toEqual([[1], { a: "b" }]);
  expect(summary).toEqual((await command("show", run.id, "--json")).json);
  expect(events.reduce((sum, { usd = 0 }) => sum + usd, 0)).toBeCloseTo(summary.usd, 9);
});

test("a schema of any zod is held to by the validator, and shapes the value", async () => {
  // The goal is the file to write, after one that the schema refuses.
  const script = ({ first, step }) => {
    const [path, content] = JSON.parse(first.match(/\["out\..*\]/)[0]);
    return { calls: submit(path, step === 1 ? (path.endsWith("csv") ? "n\nx\n" : '{"n":"x"}') : content) };
  };
  const { errand, server } = await connected({ script });
  const resultOf = async (file, content, schema, context) =>
    (await errand.start({ goal: JSON.stringify([file, content]), output: { file, schema }, context })).result();
  const dated = z.object({ n: z.number(), on: z.coerce.date().default(new Date(0)) });
  const results = await Promise.all([
    resultOf("out.json", '{"n":1,"on":"2020-01-01"}', dated),
    resultOf("out.json", '{"n":2}', mini.object({ n: mini.number() }), {
      policy: "state",
      options: { schema: z.object({ seen: z.boolean() }) },
    }),
    resultOf("out.jsonl", '{"n":3}\n', z3.array(z3.object({ n: z3.number() }))),
    resultOf("out.csv", "n\n4\n5\n", z.object({ n: z.number().transform((n) => -n) })),
  ]);
  expect(results.map(({ repairs }) => repairs)).toEqual([1, 1, 1, 1]);
  expect(results.map(({ value }) => value)).toEqual([
    { n: 1, on: new Date("2020-01-01") },
    { n: 2 },
    [{ n: 3 }],
    [{ n: -4 }, { n: -5 }],
  ]);
  expect(server.requests.map(({ first }) => first)).toContainEqual(like(/state must fit .*"seen":{"type":"boolean"}/));
  const even = z.object({ n: z.number().refine((n) => n % 2 === 0, "odd") });
  await expect(resultOf("out.json", '{"n":7}', even)).rejects.toMatchObject(usage(/n: odd.*`script` check/));
});

test("bad usage throws before any spend, and names the fix", async () => {
  const { errand, folder, server } = await connected();
  const goal = "Do it.";
  const twin = join(folder, "more/task.yaml");
  writeFiles(folder, { "more/task.yaml": "" });
  const state = (schema) => ({ policy: "state", options: { schema } });
  const mistakes = [
    [() => errand.start({ gaol: goal }), /^task: gaol: unknown key. Did you mean "goal"/],
    [() => errand.start(), /task: it is missing/],
    [() => errand.start({ goal, limits: { usd: 99 } }), /^task: limits.usd: .*budget/],
    [() => errand.start({ goal, limits: { usd: Number.NaN } }), /usd is NaN/],
    [() => errand.start({ goal, context: { policy() {} } }), /policy is a function/],
    [() => errand.start({ goal, inputs: { a: Buffer.from("a") } }), /a is bytes.*\{ content \}/],
    [() => errand.start({ goal, inputs: { a: join(folder, "task.yam") } }), /inputs.a: .*nearest is .*task.yaml/],
    [() => errand.start({ goal, output: { file: "a.json", schema: z.date() } }), /no file holds a date/],
    [() => errand.start({ goal, context: state({ type: "objekt" }) }), /context.options.schema: .*mean "object"/],
    [() => errand.start({ goal, context: { worker: state({ $ref: "#/nope" }) } }), /worker.options.schema: .*#\/nope/],
    [() => errand.start({ goal, context: { parent: state(z.date()) } }), /parent.options.schema: .*holds a date/],
    [() => errand.start({ goal, inputs: [join(folder, "task.yaml"), twin] }), /two inputs would be called task.yaml/],
    [() => errand.start(folder, { label: {} }), /"label" is none of them/],
    [() => errand.start(folder, { labels: { n: 1 } }), /labels.n: expected text/],
    [() => errand.start(folder, { set: { "limits.steps": 0 } }), /limits.steps: give a number above 0/],
    [() => errand.get("nothing"), /There is no run nothing/],
    [() => errand.approve("abc-1"), /does not exist/],
  ];
  for (const [mistake, pattern] of mistakes) await expect(mistake()).rejects.toMatchObject(usage(pattern));
  expect(server.requests).toEqual([]);
});

test("a run that waits or stops is a status, and has a way on", async () => {
  const shop = exampleIn("library.md", "tool").replace("pay(args, idempotencyKey)", '"Paid " + args.usd');
  const { errand, folder, sent } = await connected({
    task: { tools: "shop", limits: { steps: 1 } },
    config: { tools: { shop: { module: "shop.ts" } } },
    files: { "shop.ts": shop },
    script: steps({
      strong: [
        [call("ask", { question: "Who?" }), call("refund", { usd: 60 }), call("refund", { usd: 9 })],
        { text: "Bye." },
      ],
    }),
  });
  const run = await errand.start(folder);
  const asked = async () => {
    const { status, inbox } = await run.result();
    expect([status, await errand.inbox()]).toEqual(["waiting", inbox]);
    expect((await Array.fromAsync(run.events())).findLast(({ type }) => type === "asked").item).toEqual(inbox[0]);
    return inbox[0].id;
  };
  await errand.answer(await asked(), "Ana");
  await errand.approve(await asked(), { by: "the desk" });
  await errand.deny(await asked(), { reason: "Enough." });
  expect(await run.result()).toMatchObject({ status: "stopped", reason: "steps" });
  await run.resume({ limits: { steps: 2 } });
  expect(await run.result()).toMatchObject({ status: "unchecked", answer: "Bye." });
  expect(sent("strong")[1].results).toEqual([like("Ana"), "Paid 60", like("Enough.")]);
});

test("a program reads an output under review, and only what it approves is accepted", async () => {
  const { errand } = await connected({
    script: steps({ strong: [submit("a.md", "Pay."), submit("a.md", "Please.")] }),
  });
  const run = await errand.start({ goal: "Write.", output: { file: "a.md", checks: [{ person: "Fit to send?" }] } });
  expect((await run.result()).status).toBe("waiting");
  const item = (await errand.inbox()).find((one) => one.run === run.id);
  expect(item).toMatchObject({ kind: "review", question: "Fit to send?", output: { file: "a.md", text: "Pay." } });
  await errand.deny(item.id, { reason: "Be polite." });
  await errand.approve((await run.result()).inbox[0].id);
  expect(await run.result()).toMatchObject({ status: "accepted", value: "Please.", repairs: 1 });
});

test("runs outlive a connection that is closed or lost, and can be cancelled from the next", async () => {
  const held = gate();
  const { errand, folder } = await connected({ script: () => held.pass() });
  const run = await errand.start(folder);
  const closed = expect(run.result()).rejects.toMatchObject({ code: "ERRAND_CONNECTION", message: like(/is closed/) });
  await errand.close();
  await closed;

  // Only on an older Node does a connection have a process to lose.
  const version = vi.spyOn(process.versions, "node", "get").mockReturnValue("20.0.0");
  const connecting = connect({ home, url: "" });
  version.mockRestore();
  const second = await connecting;
  const lost = expect((await second.get(run.id)).result()).rejects.toMatchObject({ code: "ERRAND_CONNECTION" });
  process.kill(Number(execFileSync("pgrep", ["-P", `${process.pid}`, "-f", "errand.js library"])), "SIGKILL");
  await lost;

  await using third = await connect({ home, url: "" });
  const found = await third.get(run.id);
  const [result, cancelled] = await Promise.all([found.result(), found.cancel()]);
  expect([result.status, cancelled.status]).toEqual(["cancelled", "cancelled"]);
});

test("the published types are those of the source", () => {
  const tsc = (...args) => execFileSync(join(ROOT, "node_modules/.bin/tsc"), args, { cwd: ROOT, encoding: "utf8" });
  expect(tsc("-p", "test/library-types")).toBe("");
});

test("a number that a double would round reaches an approving program as its digits", async () => {
  const { errand, folder } = await connected({
    task: { tools: "shop" },
    config: { tools: { shop: { module: "shop.js" } } },
    files: { "shop.js": "export const refund = { inputSchema: {}, execute() {} };" },
    script: steps({ strong: [[call("refund", '{"order":12345678901234567891,"usd":5}')]] }),
  });
  const { inbox } = await (await errand.start(folder)).result();
  expect(inbox[0].arguments).toEqual({ order: "12345678901234567891", usd: 5 });
});

test("a program's message reaches a running parent, and is refused once the run is over", async () => {
  const thinking = gate();
  const plays = [() => thinking.pass().then(() => [call("list_files")]), { text: "Bye." }];
  const { errand, sent } = await connected({ script: steps({ strong: plays }) });
  const run = await errand.start({ goal: "Do it." });
  await thinking.reached;
  await run.message("Be brief.");
  thinking.open();
  await run.result();
  expect(sent("strong")[1].last).toContain("Be brief.");
  await expect(run.message("Late.")).rejects.toMatchObject(usage(/nobody would read/));
});
