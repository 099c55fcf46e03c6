// The command, the library, MCP and HTTP give the same answers, under the same names.
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../packages/sdk/src/errand.js";
import { caller } from "./support/gateway.ts";
import { clientOf } from "./support/mcp.ts";
import { freePort } from "./support/ports.ts";
import { ANSWER, ANSWER_TASK, call, gate, KEY, steps, useHome, writeFiles } from "./support/project.ts";
import { answering } from "./support/rows.ts";

const { home, project } = useHome();
const TOKENS = { SHOP_TOKEN: "shop-0123456789abcdef", BANK_TOKEN: "bank-0123456789abcdef" };
const like = (pattern) => expect.stringMatching(pattern);
const submit = (records) => [
  call("write_file", { path: "out.json", content: JSON.stringify(records) }),
  call("submit"),
];
const BOOKS = {
  name: "books",
  inputs: ["page.html"],
  output: { file: "out.json", checks: [{ grounded: ["title"] }] },
};
const PAGE = { "page.html": "<li>Emma</li><li>Ulysses</li>" };

async function frontEnds(options) {
  const api = { port: await freePort(), tokens: { shop: { env: "SHOP_TOKEN" }, bank: { env: "BANK_TOKEN" } } };
  const made = await project({ ...options, config: { tasks: { job: "." }, api }, env: TOKENS });
  const { api: url } = (await made.errand("up", "--json")).json.find(({ service }) => service === "gateway");
  vi.stubEnv("TEST_KEY", KEY);
  const library = await connect({ home, config: join(made.folder, "errand.yaml"), url: "" });
  onTestFinished(() => library.close());
  const [http, stranger] = Object.values(TOKENS).map((token) => caller(url, token));
  const mcp = await clientOf(made, ".");

  /** Gives what all four say of a run under this view, once that is the same. */
  async function view(id, name) {
    const { json } = await made.errand("result", id, `--${name}`, "--json");
    const value = name === "partial" ? json.records : json;
    expect(await (await library.get(id))[name]()).toEqual(value);
    expect((await http.get(`/v1/runs/${id}/${name}`)).json).toEqual(value);
    expect((await mcp.outcome("get_run", { id, view: name })).value).toEqual(value);
    expect((await stranger.get(`/v1/runs/${id}/${name}`)).status).toBe(404);
    return value;
  }
  return { ...made, library, http, stranger, mcp, view };
}

test("each gives an output's sources, forks a run and shows the difference", async () => {
  const { http, stranger, mcp, view } = await frontEnds({
    task: BOOKS,
    files: PAGE,
    script: ({ step, last }) => ({
      calls: step === 1 ? [call("list_files")] : submit([{ title: last.includes("The other.") ? "Ulysses" : "Emma" }]),
    }),
  });
  const { id, assurance } = await http.run({ task: "job" });
  expect(await view(id, "sources")).toEqual([{ record: 1, field: "title", file: "page.html", start: 4, end: 8 }]);
  expect(await mcp.outcome("get_run", { id })).toMatchObject({ assurance, replayed: false });
  for (const name of ["diff", "partial", "disagreements"])
    expect((await http.get(`/v1/runs/${id}/${name}`)).status).toBe(409);

  const fork = { step: 1, text: "The other." };
  expect((await stranger.post(`/v1/runs/${id}/fork`, fork)).status).toBe(404);
  const forked = await http.settled((await http.post(`/v1/runs/${id}/fork`, fork)).json.id);
  expect(forked).toMatchObject({ status: "accepted", caller: "shop", from: { run: id, step: 1 } });
  expect(await view(forked.id, "diff")).toMatch(/^-.*Emma.*\n\+.*Ulysses/m);
  expect(await mcp.outcome("continue_run", { id, ...fork })).toMatchObject({
    from: { run: id, step: 1 },
    value: [{ title: "Ulysses" }],
  });
});

test("each gives a table's answered rows, and what its audit disagreed on", async () => {
  const { http, mcp, view } = await frontEnds({
    task: {
      name: "table",
      rows: { from: "in.csv" },
      output: {
        file: "out.csv",
        schema: { properties: { kind: { enum: ["a", "b"] } }, required: ["kind"] },
        checks: [{ audit: { agree: 0.9 } }],
      },
    },
    files: { "in.csv": "text\nfirst\nsecond\n" },
    script: answering(({ row }, model) => ({ kind: row === 2 && model === "strong" ? "b" : "a" })),
  });
  const { id } = await http.run({ task: "job" });
  expect(await view(id, "partial")).toMatchObject([{ kind: "a" }, { kind: "b" }]);
  expect(await view(id, "disagreements")).toEqual([{ row: 2, field: "kind", cheap: "a", strong: "b" }]);
  expect((await mcp.outcome("get_run", { id })).rows).toEqual({ total: 2, done: 2, failed: 0 });
});

test("each sends a message, and lists runs by status and labels", async () => {
  const thinking = gate();
  const { errand, library, http, stranger, mcp, sent } = await frontEnds({
    task: { name: "listed", ...ANSWER_TASK },
    script: steps({ strong: [() => thinking.pass().then(() => [call("list_files")]), ANSWER] }),
  });
  const labels = { customer: "a=b", plan: "gold" };
  const { id } = (await http.post("/v1/runs", { task: "job", labels })).json;
  await thinking.reached;
  const say = (who) => who.post(`/v1/runs/${id}/message`, { text: "Be brief." }, { "idempotency-key": "one" });
  expect([await say(http), await say(http), await say(stranger)].map(({ status }) => status)).toEqual([202, 202, 404]);
  expect(await mcp.outcome("message_run", { id, text: "Be kind." })).toMatchObject({ status: "running" });
  thinking.open();
  await http.settled(id);
  expect(sent("strong")[1].last.match(/Be \w+/g)).toEqual(["Be brief", "Be kind"]);
  expect((await http.post(`/v1/runs/${id}/message`, { text: "Late." })).status).toBe(409);

  await http.run({ task: "job", labels: { ...labels, plan: "free" } });
  const flags = ["--status", "accepted", "--task", "listed", "--label", "customer=a=b", "--label", "plan=gold"];
  const lists = [
    (await errand("runs", ...flags, "--json")).json,
    await library.list({ status: "accepted", task: "listed", labels }),
    (await http.get("/v1/runs?status=rejected&status=accepted&task=listed&label=customer%3Da%3Db&label=plan=gold")).json
      .runs,
    (await mcp.outcome("list_runs", { status: ["accepted"], task: "listed", labels })).runs,
  ];
  expect(lists.map((runs) => runs.map((run) => run.id))).toEqual([[id], [id], [id], [id]]);
  expect((await mcp.outcome("list_runs")).runs.map(({ task }) => task)).toEqual(["listed", "listed"]);
  expect((await errand("runs", "--label", "plan=none")).stdout).toBe("No run fits.\n");
  expect(await errand("runs", "--status", "done")).toMatchObject({ code: 2, stderr: like(/choices are running, /) });
  expect(await errand("runs", "--label", "a=1", "--label", "a=2")).toMatchObject({
    code: 2,
    stderr: like(/one value/),
  });
  expect(await errand("runs", "--batch", "none")).toMatchObject({ code: 2, stderr: like(/no batch none/) });
  expect((await http.get("/v1/runs?label=plan")).json).toMatchObject({ status: 400, detail: like(/KEY=VALUE/) });
});

test("the library checks a task and an output, restates rules and removes runs, as the command does", async () => {
  const thinking = gate();
  const { errand, library, folder, sent } = await frontEnds({
    task: { ...BOOKS, rules: { file: "rules.md" } },
    files: { ...PAGE, "wrong.json": '[{"title":"Dune"}]', "rules.md": "Be brief." },
    script: steps({ strong: [() => thinking.pass().then(() => [call("list_files")]), submit([{ title: "Emma" }])] }),
  });
  expect(await library.check(folder)).toEqual((await errand("check", ".", "--json")).json);
  const verdict = await library.check(folder, { output: join(folder, "wrong.json") });
  expect(verdict).toMatchObject({ ok: false, problems: [like(/Dune/)] });
  expect(verdict).toEqual((await errand("check", ".", "wrong.json", "--json")).json);
  await expect(library.check({ gaol: "Do it." })).rejects.toMatchObject({ code: "ERRAND_USAGE" });

  const run = await library.start(folder, { labels: { customer: "gone" } });
  await thinking.reached;
  expect(await library.remove(run.id)).toEqual({ removed: [], running: [run.id] });
  writeFiles(folder, { "rules.md": "Be exact." });
  await run.reanchor();
  thinking.open();
  await run.result();
  expect(sent("strong")[1].last).toContain("Be exact.");
  await expect(library.remove({ labels: {} })).rejects.toMatchObject({ message: like(/at least one label/) });
  expect(await library.remove({ labels: { customer: "gone" } })).toEqual({ removed: [run.id], running: [] });
  await expect(library.get(run.id)).rejects.toMatchObject({ message: like(/There is no run/) });
});
