import { mkdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { ANSWER, ANSWER_TASK, call, steps, useHome } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const { project } = useHome();
const write = (path, content) => call("write_file", { path, content: JSON.stringify(content) });
const WRONG = [write("out.json", ["one"]), call("submit")];

test("the fourth failed submit ends the run, which goes on when it is given more repairs", async () => {
  const { errand, server } = await project({
    task: ANSWER_TASK,
    script: steps({ strong: [WRONG, WRONG, WRONG, WRONG, ANSWER] }),
  });
  const rejected = await errand("run", ".", "--id", "stubborn");
  expect(rejected).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/rejected.*record 1.*resume \w+ --set limits.repairs=/s),
  });
  expect(server.requests).toHaveLength(4);
  expect(await errand("result", "stubborn")).toMatchObject({ code: 1, stdout: "" });
  expect(await errand("resume", "stubborn", "--json")).toMatchObject({
    code: 1,
    json: { status: "rejected", repairs: 3 },
  });

  expect((await errand("resume", "stubborn", "--set", "limits.repairs=4", "--json")).json).toMatchObject({
    status: "accepted",
    repairs: 4,
  });
  expect(server.requests[4].last).toMatch(/Not accepted.*record 1/s);
});

test("hidden checks cannot be read or replaced, only submit runs them, and check is free", async () => {
  const { run, server } = await project({
    task: {
      inputs: ["."],
      limits: { repairs: 2 },
      output: { file: "out.json", schema: "schema.json", checks: [{ script: "check.js" }, { equals: "answer.json" }] },
    },
    files: {
      "schema.json": { type: "array", items: { type: "object" } },
      "check.js": "export default ({ output }) => (output[0]?.word ? [] : ['give a word']); // HIDDEN-CODE",
      "answer.json": [{ word: "HIDDEN-ANSWER" }],
    },
    script: steps({
      strong: [
        [
          call("read_file", { path: "check.js" }),
          call("search", { pattern: "HID+EN" }),
          write("out.json", [{ word: "guess" }]),
          call("check", { path: "out.json" }),
        ],
        [
          write("schema.json", true),
          call("write_file", { path: "check.js", content: "export default () => []" }),
          write("lax.json", [1]),
          call("submit", { path: "lax.json" }),
        ],
        [call("submit")],
        [call("submit")],
      ],
    }),
  });
  expect((await run()).json).toMatchObject({ status: "rejected", repairs: 2 });
  const [, first, second, third] = server.requests;
  expect(first.results).toEqual([
    expect.stringContaining("no file check.js"),
    "0 matches",
    expect.anything(),
    "out.json passes, with 1 record. The hidden checks were not run.",
  ]);
  expect(second.results.at(-1)).toContain("Not accepted");
  expect(third.last).toContain("Not accepted");
  expect(JSON.stringify(third.body)).not.toContain("HIDDEN-");
});

test("a check that throws stops the run, and costs no repair", async () => {
  const { run } = await project({
    task: { output: { file: "out.json", checks: [{ script: "check.js" }] } },
    files: { "check.js": "export default () => {\n  throw new Error('oops');\n};" },
    script: steps({ strong: [ANSWER] }),
  });
  expect((await run()).json).toMatchObject({
    status: "stopped",
    reason: "validator",
    repairs: 0,
    detail: expect.stringMatching(/check\.js.*oops/s),
  });
});

test("a store that cannot be written stops the run; once mended, the same output is upserted with no new call", async () => {
  let price = 1;
  const { run, errand, server, folder } = await project({
    task: { output: { file: "out.json", store: { database: "shop", table: "items", key: "sku" } } },
    config: { databases: { shop: { urlEnv: "SHOP_URL" } } },
    env: { SHOP_URL: "sqlite:shop.db" },
    script: steps({ strong: [() => [write("out.json", [{ sku: "007", price: price++ }]), call("submit")]] }),
  });
  mkdirSync(join(folder, "shop.db"));
  const { json } = await run();
  expect(json).toMatchObject({ status: "stopped", reason: "validator", repairs: 0, output: null });

  rmdirSync(join(folder, "shop.db"));
  expect((await errand("resume", json.id, "--json")).json).toMatchObject({
    status: "accepted",
    output: { records: 1 },
  });
  expect(server.requests).toHaveLength(1);
  await run();
  using database = new DatabaseSync(join(folder, "shop.db"));
  expect(database.prepare("SELECT sku, price FROM items").all()).toEqual([{ sku: "007", price: 2 }]);
});

test.skipIf(QUICK)("the same --id in another home still saves to a database that they share", async () => {
  let price = 1;
  const { run, options, folder, errand } = await project({
    task: { output: { file: "out.json", store: { database: "shop", table: "items", key: "sku" } } },
    config: { databases: { shop: { urlEnv: "SHOP_URL" } } },
    env: { SHOP_URL: "sqlite:shop.db" },
    script: steps({ strong: [() => [write("out.json", [{ sku: "a", price: price++ }]), call("submit")]] }),
  });
  await run("--id", "nightly");
  expect((await run("--id", "nightly", "--set", "goal=Other")).stderr).toContain("already names this run");
  options.env.ERRAND_HOME = join(folder, "other-home");
  await run("--id", "nightly").finally(() => errand("down"));
  using database = new DatabaseSync(join(folder, "shop.db"));
  expect(database.prepare("SELECT price FROM items").all()).toEqual([{ price: 2 }]);
});

test("a reply with no call gets one nudge, and then counts as a failed submit", async () => {
  const { run, server } = await project({
    task: { ...ANSWER_TASK, limits: { repairs: 1 } },
    models: { strong: { provider: "anthropic" } },
    script: () => ({ text: server.requests.length === 1 ? "" : "I am done." }),
  });
  expect((await run()).json).toMatchObject({ status: "rejected", repairs: 1, agents: [{ steps: 3 }] });
  expect(server.requests[1].last).toContain("called no tool");
  expect(server.requests[2].last).toContain("Not accepted");
});

test("with no output to check, the last word stands, but a call written as text is not a last word", async () => {
  const markup = { text: '<tool_call>{"name":"list_files"}</tool_call>' };
  const { run, errand, server } = await project({ script: steps({ strong: [markup, { text: "Forty-two." }] }) });
  const { json, code } = await run();
  expect(json).toMatchObject({ status: "unchecked", output: null, answer: "Forty-two." });
  expect(code).toBe(0);
  expect(server.requests[0].tools).not.toContain("submit");
  expect(server.requests[1].last).toContain("Nothing ran");
  expect((await errand("result", json.id)).stdout).toBe("Forty-two.\n");

  const stubborn = await project({ script: ({ step }) => (step < 5 ? markup : { text: "At last." }) });
  expect((await stubborn.run("--id", "markup")).json).toMatchObject({
    status: "stopped",
    reason: "provider",
    agents: [{ steps: 4 }],
  });
  expect((await stubborn.errand("resume", "markup", "--json")).json.answer).toBe("At last.");
});

test.each([
  ["a refusal", { stop: "refusal", calls: ANSWER }],
  [
    "a request that is too long",
    { status: 400, body: { error: { message: "prompt is too long: 9 tokens > 8 maximum" } } },
  ],
  ["a wrong key", { status: 401 }],
])("%s stops the run at once, and runs nothing", async (_, reply) => {
  const { run, server } = await project({
    task: ANSWER_TASK,
    models: { strong: { provider: "anthropic" } },
    script: () => reply,
  });
  expect(await run()).toMatchObject({
    code: 1,
    json: { status: "stopped", reason: "provider", agents: [{ steps: 0 }] },
  });
  expect(server.requests).toHaveLength(1);
});

test("the calls of the last allowed reply run; after it the run stops, and can be given more steps", async () => {
  const { run, errand } = await project({
    task: { ...ANSWER_TASK, limits: { steps: 1 } },
    script: steps({ strong: [[write("out.json", [1])], [call("submit", { note: "Page 1 of 3." })]] }),
  });
  const { json } = await run();
  expect(json).toMatchObject({ status: "stopped", reason: "steps" });
  expect((await errand("resume", json.id, "--set", "limits.steps=2", "--json")).json).toMatchObject({
    status: "accepted",
    warnings: ["The model notes: Page 1 of 3."],
  });
});
