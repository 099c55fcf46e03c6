import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Bus, Catalog } from "../packages/bus/src/index.ts";
import { Home } from "../packages/stack/src/home.ts";
import { ANSWER, ANSWER_TASK, call, DONE, gate, ROOT, start, steps, useHome } from "./support/project.ts";

const { home, project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);
const SECRET = "shop-secret-0123456789";
const EVENTUALLY = { timeout: 60_000 };

const SHOP = `
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { tool } from "errand";
import { z } from "zod";

const note = (line: object): void => appendFileSync("ledger", JSON.stringify(line) + "\\n");
const dieOnce = (): void => void (existsSync("died") || (writeFileSync("died", ""), process.exit(1)));

export const refund = tool({
  inputSchema: z.object({ usd: z.number(), currency: z.string().default("USD") }),
  needsApproval: ({ usd }, { calls }) => calls.reduce((sum, call) => sum + call.usd, usd) > 50,
  execute: (args) => (note(args), "Paid with " + process.env.SHOP_TOKEN),
});
export const track = tool({ needsApproval: false, inputSchema: z.object({ id: z.string(), kg: z.number() }), execute: (args) => args });
export const slow = tool({ needsApproval: false, execute: () => fetch(process.env.GATE).then(() => "arrived") });
export const orders = tool({ needsApproval: false, execute: () => "order ".repeat(50_000) });
export const bump = tool({ needsApproval: false, execute: () => (note({}), dieOnce()) });
export const put = tool({
  needsApproval: false,
  idempotent: true,
  execute: (_, { idempotencyKey }) => (note({ idempotencyKey }), dieOnce(), "stored"),
});`;

async function shop(plays, task = {}, more = {}) {
  const made = await project({
    task: { tools: ["shop"], ...task },
    config: { tools: { shop: { module: "./shop.ts" } } },
    files: { "shop.ts": SHOP },
    env: { SHOP_TOKEN: SECRET },
    script: steps(plays),
    ...more,
  });
  const path = join(made.folder, "ledger");
  return {
    ...made,
    ledger: () => (existsSync(path) ? readFileSync(path, "utf8").trim().split("\n").map(JSON.parse) : []),
    /** Responds, and follows the run until it ends or waits again. */
    async respond(verb, { id, run }, ...rest) {
      expect(await made.errand(verb, id, ...rest)).toMatchObject({ code: 0 });
      return (await made.errand("resume", run, "--json")).json;
    },
  };
}
const BYE = { text: "Bye." };

test("what a worker's tool returned can be cited, and what an agent wrote cannot", async () => {
  const brief = (note) => [
    call("write_file", { path: "brief.md", content: `It is so.[^1]\n\n[^1]: ${note}` }),
    call("submit"),
  ];
  const { run, sent } = await shop(
    {
      strong: [
        [
          call("delegate", { task: "List the orders.", tools: ["orders"] }),
          call("track", { id: "lost at sea", kg: 1 }),
        ],
        brief('track: "lost at sea"'),
        brief('orders: "order order"'),
      ],
      cheap: [[call("orders")], DONE],
    },
    { output: { file: "brief.md", checks: [{ cited: {} }] } },
  );
  expect((await run()).json).toMatchObject({ status: "accepted", repairs: 1 });
  expect(sent("strong")[2].results.at(-1)).toMatch(/repeats what an agent passed to a tool/);
});

test("an approval binds the arguments, a denial's reason reaches the model, and secrets reach nobody", async () => {
  const { run, errand, respond, ledger, sent, events, server } = await shop({
    strong: [
      [call("refund", { usd: "30" }), call("refund", { usd: 30 }), call("refund", { usd: "lots" }), call("orders")],
      [call("refund", { usd: 500 })],
      BYE,
    ],
  });
  const { code, json } = await run();
  expect([code, json.status, ledger()]).toEqual([3, "waiting", [{ usd: 30, currency: "USD" }]]);
  const item = (await errand("inbox", "--json")).json.find(({ run }) => run === json.id);
  expect(item).toMatchObject({
    agent: "parent",
    kind: "approval",
    tool: "refund",
    arguments: { usd: 30, currency: "USD" },
  });
  expect(await errand("answer", item.id, "sure")).toMatchObject({ code: 2, stderr: like(/needs approval/) });

  const { inbox } = await respond("approve", item);
  expect(await errand("approve", item.id)).toMatchObject({ code: 2, stderr: like(/has had its response/) });
  expect(await respond("deny", inbox[0], "--reason", "Too much")).toMatchObject({ status: "unchecked", inbox: [] });
  expect(ledger()).toHaveLength(2);
  expect(sent("strong")[1].results).toEqual([
    "Paid with [SHOP_TOKEN]",
    "Paid with [SHOP_TOKEN]",
    like(/did not run.*usd/),
    like(/All 300000 characters are in/),
  ]);
  expect(sent("strong")[2].last).toMatch(/denied.*Too much/);

  const journal = await events(json.id);
  expect(journal.find(({ type }) => type === "person.responded")).toMatchObject({
    at: like(/Z$/),
    response: { by: like(/.@./) },
  });
  expect(JSON.stringify([journal, server.requests])).not.toContain(SECRET);
  expect((await errand("inbox", "--json")).json.filter(({ run }) => run === json.id)).toEqual([]);
});

test("a worker's wait outlasts the whole stack, and it goes on from that call; an ungranted worker cannot make it", async () => {
  const { run, errand, respond, ledger, sent } = await shop({
    strong: [
      [call("delegate", { task: "pay", tools: ["shop"] }), call("delegate", { task: "read", tools: ["read_file"] })],
      BYE,
    ],
    cheap: [[call("refund", { usd: 80 })], DONE],
  });
  const { json } = await run();
  expect(json.inbox).toMatchObject([{ agent: "w1" }]);
  const processes = (await errand("ps", "--json")).json;
  const supervisor = Number(spawnSync("ps", ["-o", "ppid=", "-p", `${processes[0].pid}`]).stdout);
  for (const pid of [supervisor, processes[0].pid]) process.kill(pid, "SIGKILL");

  const [item] = (await errand("inbox", "--json")).json.filter(({ run }) => run === json.id);
  expect(await respond("approve", item)).toMatchObject({ status: "unchecked", unconfirmedUsd: 0 });
  expect(ledger()).toEqual([{ usd: 80, currency: "USD" }]);
  expect(
    sent("cheap")
      .filter(({ step }) => step === 2)
      .map(({ last }) => last),
  ).toEqual([like(/not granted refund/), "Paid with [SHOP_TOKEN]"]);
});

test("a call that is cut off is made again only if it is idempotent, and then with the same key", async () => {
  const plain = await shop({ strong: [[call("bump")], BYE] });
  const { json } = await plain.run();
  expect(json.inbox).toMatchObject([{ kind: "question", tool: "bump", question: like(/Did it take effect/) }]);
  expect((await plain.respond("approve", json.inbox[0])).status).toBe("unchecked");
  expect([plain.ledger().length, plain.sent("strong")[1].last]).toEqual([1, like(/took effect.*yes/)]);

  const twice = await shop({ strong: [[call("put")], BYE] });
  expect((await twice.run()).json.status).toBe("unchecked");
  const [first, second] = twice.ledger();
  expect([second, twice.sent("strong")[1].last]).toEqual([first, "stored"]);
});

test("the clock stands still while a question waits, and a cancel withdraws it", async () => {
  const asks = [call("ask", { question: "Which?\u001b[2J", options: ["red", "blue"] })];
  const { run, errand, respond, sent } = await shop({ strong: [asks, asks] }, { tools: [] });
  const { json } = await run();
  const shown = await errand("show", json.id);
  expect(shown.stdout).toMatch(/asks\n {2}Which\?\\u001b\[2J\n {2}- red/);
  expect((await errand("show", json.id, "--json")).json.seconds).toBe(json.seconds);

  const { inbox } = await respond("answer", json.inbox[0], "the", "blue one");
  expect(sent("strong")[1].last).toBe("the blue one");
  expect((await errand("cancel", json.id, "--json")).json).toMatchObject({ status: "cancelled", inbox: [] });
  expect(await errand("answer", inbox[0].id, "red")).toMatchObject({ code: 2, stderr: like(/no longer asked/) });
});

test("in a terminal, run asks in place", async () => {
  const { options, ledger, sent } = await shop({
    strong: [[call("ask", { question: "How much?" })], [call("refund", { usd: 70 })], BYE],
  });
  const command = ["script", "-qec", `"${process.execPath}" "${join(ROOT, "bin/errand.js")}" run .`, "/dev/null"];
  // The first "y" comes while nothing is asked, and approves nothing. Nor does a blank line.
  const replies = ["70\ny\n", "\n", "y\n"];
  function input({ stdin, stdout }) {
    let seen = "";
    stdout.on("data", (chunk) => {
      seen += chunk;
      if (seen.split(/Your answer|Approve\?/).length + replies.length > 4) stdin.write(replies.shift());
    });
  }
  const { code, stdout } = await start([], { ...options, command, input }).done;
  expect(stdout).toMatch(/How much\?.*"usd": 70.*Approve\?.*Approve\?.*unchecked/s);
  expect([code, ledger().length, sent("strong")[1].last]).toEqual([0, 1, "70"]);
});

test("--step shows each request's size and cost, and each call can be run, refused or answered", async () => {
  const writes = (path) => call("write_file", { path, content: "x" });
  const { options, sent } = await shop(
    { strong: [[writes("a"), writes("b"), call("delegate", { task: "t" }), call("list_files")], ANSWER] },
    { ...ANSWER_TASK, tools: [] },
  );
  const input = "\nn not that one\n= typed by hand\ny\n";
  const { code, json, stderr } = await start(["run", ".", "--step", "--json"], { ...options, input }).done;
  expect(stderr).toMatch(/request of [\d,]+ bytes\n.*charged \$0.0030.*calls write_file/s);
  expect(sent("strong")[1].results).toEqual([
    like(/^Wrote/),
    like(/denied.*not that one/),
    "typed by hand",
    like(/^a [^\n]*$/),
  ]);
  expect([code, json.inbox]).toMatchObject([3, [{ kind: "step", tool: "write_file" }]]);
  expect((await start(["resume", json.id, "--json"], { ...options, input: "y\ny\n" }).done).json.status).toBe(
    "accepted",
  );
});

test("unknown tools, and a module that does not load, are refused before any spend", async () => {
  const { run, errand, server } = await shop({}, {}, { files: { "shop.ts": "export const = 1" } });
  expect(await run()).toMatchObject({ code: 2, stderr: like(/errand.yaml:\d+.*shop.ts:1/) });
  expect(await errand("check", ".", "--set", "tools=[shpo]")).toMatchObject({
    code: 2,
    stderr: like(/Did you mean "shop"/),
  });
  expect(server.requests).toEqual([]);
});

test("an MCP server that drops out and comes back reordered changes no request's start", async () => {
  const odd = {
    command: process.execPath,
    args: [join(ROOT, "packages/toolhost/test/odd-server.js")],
    needsApproval: false,
  };
  const made = await project({
    task: { tools: ["odd"] },
    config: { tools: { odd } },
    script: steps({
      strong: [
        [call("env")],
        async ({ last }) => {
          for (const flag of ["down", "reversed"]) writeFileSync(join(made.folder, flag), "");
          const { pid } = JSON.parse(last);
          process.kill(pid, "SIGKILL");
          await vi.waitFor(() => expect(existsSync(`/proc/${pid}`)).toBe(false), EVENTUALLY);
          return [call("env")];
        },
        () => rmSync(join(made.folder, "down")) ?? [call("env")],
        BYE,
      ],
    }),
  });
  const { json, stderr } = await made.run();
  expect([json.status, stderr]).toEqual(["unchecked", like(/warning.*word/)]);
  const requests = made.sent("strong");
  expect(requests.slice(2).map(({ last }) => last)).toEqual([like(/did not run/), like(/"pid"/)]);
  for (const [index, { body }] of requests.slice(1).entries()) {
    const { tools, messages } = requests[index].body;
    expect([body.tools, body.messages.slice(0, messages.length)]).toEqual([tools, messages]);
  }
});

test("a cascade's parent hears of the calls that the cheap model made, and a number keeps its digits as a string", async () => {
  const track = { name: "track", arguments: '{"id": 12345678901234567891, "kg": 1.10}' };
  const { run, sent } = await shop(
    {
      cheap: [[call("refund", { usd: 5 }), track], { status: 402, body: { error: { code: "insufficient_quota" } } }],
      strong: [BYE],
    },
    { strategy: "cascade" },
  );
  expect((await run()).json.status).toBe("unchecked");
  expect(sent("strong")[0].first).toContain(
    'refund {"usd":5,"currency":"USD"}: done\ntrack {"id":"12345678901234567891","kg":1.1}: done',
  );
});

test("a call under way when its run is stopped is seen to its end, and is not made again", async () => {
  const [held, calls] = [gate(), []];
  const server = createServer((_, response) => calls.push(held.pass().then(() => response.end())));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const env = { GATE: `http://127.0.0.1:${server.address().port}` };
  const { start, errand, sent } = await shop({ strong: [[call("slow")], BYE] }, {}, { env });
  const running = start("run", ".", "--json");
  await held.reached;
  running.child.kill("SIGINT");
  const { id, reason } = (await running.done).json;
  // The mark is what keeps an idle stack from ending.
  const bus = await Bus.connect(new Home(home).address("client"), "client");
  expect([reason, await new Catalog(bus).live().finally(() => bus.close())]).toEqual([
    "interrupted",
    expect.arrayContaining([id]),
  ]);
  held.open();
  expect((await errand("resume", id, "--json")).json.status).toBe("unchecked");
  expect([calls.length, sent("strong")[1].last]).toEqual([1, "arrived"]);
});

test("a run's tools never get another command's value for a variable, or none", async () => {
  const held = gate();
  const {
    start: begin,
    options,
    ledger,
  } = await shop({
    strong: [() => held.pass().then(() => [call("refund", { usd: 99 })]), BYE],
  });
  const withToken = (SHOP_TOKEN, ...args) => start(args, { ...options, env: { ...options.env, SHOP_TOKEN } }).done;
  const running = begin("run", ".", "--json");
  await held.reached;
  expect(await withToken("other", "run", ".")).toMatchObject({ code: 2, stderr: like(/another value of SHOP_TOKEN/) });
  held.open();
  const [{ id }] = (await running.done).json.inbox;

  expect(await withToken("other", "run", ".")).toMatchObject({ code: 3 });
  expect(await withToken(undefined, "approve", id)).toMatchObject({ code: 2, stderr: like(/SHOP_TOKEN is not set/) });
  expect(ledger()).toEqual([]);
});
