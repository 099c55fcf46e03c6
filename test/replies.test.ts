import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { streamOf } from "./support/model-server/client.ts";
import { call, FLAT, ROOT, start, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);
const BYE = { text: "Bye." };
const MISSING = call("read_file", { path: "missing.txt" });

/** A script that gives these replies in turn. An empty reply is left out of a request, so its steps cannot be counted. */
const inTurn =
  (...replies) =>
  () => {
    const reply = replies.shift();
    return Array.isArray(reply) ? { calls: reply, usage: FLAT } : reply;
  };

test("an agent that repeats a failing call is told, then stopped with that cause, and can be resumed", async () => {
  const respaced = call("read_file", '{ "path": "missing.txt" }');
  const { run, errand, sent } = await project({
    script: inTurn([MISSING, MISSING, MISSING], [respaced], [MISSING], [MISSING], [MISSING], BYE),
  });
  const { code, json } = await run();
  expect([code, json.status, json.reason]).toEqual([1, "stopped", "repeating"]);
  expect(json.detail).toMatch(/read_file 5 times.*missing\.txt/);
  expect(sent("strong").map(({ last }) => last.includes("the same call"))).toEqual([false, false, false, true, true]);
  expect((await errand("resume", json.id, "--json")).json.status).toBe("unchecked");
});

test("a worker that goes round between failing calls ends as partial, and one that gets somewhere goes on", async () => {
  const round = [[MISSING, call("list_files")], [call("nothing")]];
  const trying = (n) => [[call("write_file", { path: "a", content: `${n}` })], [MISSING]];
  const { run, sent } = await project({
    script: steps({
      strong: [[call("delegate", { task: "t" })], ...[1, 2, 3, 4, 5, 6].flatMap(trying), BYE],
      cheap: Array(5).fill(round).flat(),
    }),
  });
  expect((await run()).json.status).toBe("unchecked");
  expect(sent("cheap")).toHaveLength(9);
  expect(sent("strong")[1].last).toMatch(/partial.*w1 kept repeating a failing call/s);
  expect(JSON.stringify(sent("strong").at(-1).body)).not.toContain("You have made");
});

test("a call or reasoning that is left in the text is not the answer", async () => {
  const written = { text: '{"name": "list_files", "arguments": {}}' };
  const mended = await project({
    script: inTurn(written, { text: "<think>Hm.</think>" }, { text: "<think>No <tool_call>.</think>\n\n42<|im_end|>" }),
  });
  const { json } = await mended.run();
  expect((await mended.errand("result", json.id)).stdout.trim()).toBe("42");
  expect(mended.sent("strong").map(({ last }) => last)).toEqual([like(/Do it/), like(/as text/), like(/no answer/)]);

  const stubborn = await project({ script: () => written });
  expect(await stubborn.run()).toMatchObject({ code: 1, json: { detail: like(/kept writing calls as text/) } });
});

test("an empty reply after a result is followed by a legal order of roles, also on resume", async () => {
  const { run, errand, sent } = await project({ script: inTurn([call("list_files")], {}, {}, BYE) });
  const { json } = await run();
  expect((await errand("resume", json.id, "--json")).json.status).toBe("unchecked");
  const last = sent("strong").at(-1);
  expect(last.body.messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool"]);
  expect(last.last).toMatch(/Your reply was empty.*Your work was stopped/s);
  expect(JSON.parse((await errand("log", json.id, "--agent", "parent", "--step", "4", "--request")).stdout)).toEqual(
    last.body,
  );
});

test("a call that a policy rewrites keeps its signature", async () => {
  const extra_content = { google: { thought_signature: "signature" } };
  const signed = { id: "a", function: { name: "list_files", arguments: '{"glob":"*"}' }, extra_content };
  const policy = `export default ({ turns }) => ({
    turns: turns.map((turn) => (turn.calls ? { ...turn, calls: turn.calls.map((call) => ({ ...call, arguments: "{}" })) } : turn)),
  });`;
  const { run, sent } = await project({
    task: { context: { policy: "short" } },
    config: { policies: { short: "./policy.js" } },
    files: { "policy.js": policy },
    script: inTurn(streamOf({ choices: [{ delta: { tool_calls: [signed] }, finish_reason: "stop" }] }), BYE),
  });
  expect((await run()).json.status).toBe("unchecked");
  const { tool_calls } = sent("strong")[1].body.messages.find(({ role }) => role === "assistant");
  expect(tool_calls).toMatchObject([{ function: { arguments: "{}" }, extra_content }]);
});

test("--step asks about a reply that only reads, and shows a long number whole", async () => {
  const { options, sent } = await project({
    script: inTurn([call("list_files")], [call("list_files", '{"glob":12345678901234567891}')], BYE),
  });
  const { json, stderr } = await start(["run", ".", "--step", "--json"], { ...options, input: "y\ny\n" }).done;
  expect([json.status, stderr]).toEqual(["unchecked", like(/"glob": 12345678901234567891/)]);
  expect(sent("strong")[1].last).toBe("You have no files.");
});

const LONG = "12345678901234567891";
const SHOP = `
import { z } from "zod";
const show = (args) => typeof args.id + " " + JSON.stringify(args);
const tool = (inputSchema, needsApproval = false) => ({ inputSchema, needsApproval, execute: show });
const kind = (kind, type) => ({ properties: { kind: { const: kind }, id: { type } } });

export const refund = tool({ properties: { id: { type: "number" }, by: { default: "card" } } }, true);
export const big = tool(z.object({ id: z.bigint() }), ({ id }, { calls }) => calls.some((call) => call.id !== id));
export const double = tool(z.object({ id: z.number() }));
export const coerced = tool(z.object({ id: z.coerce.number() }));
export const either = tool({ oneOf: [kind("a", "string"), kind("b", "integer")] });
`;

test("a person approves, and a tool gets, the number that the model wrote", async () => {
  const odd = { command: process.execPath, args: [join(ROOT, "packages/toolhost/test/odd-server.js")] };
  const calls = ["refund", "big", "big", "double", "coerced", "env"].map((name) => call(name, `{"id":${LONG}}`));
  const { run, errand, sent, folder } = await project({
    task: { tools: ["shop", "odd"] },
    config: { tools: { shop: { module: "./shop.js" }, odd } },
    files: { "shop.js": SHOP },
    script: inTurn([...calls, call("refund", `{"id":0.${LONG}}`), call("either", { kind: "b", id: "7" })], BYE),
  });
  const { json } = await run();
  for (const flags of [[], ["--json"]]) expect((await errand("inbox", ...flags)).stdout).toContain(`"id": ${LONG},`);
  await errand("approve", json.inbox[0].id);
  expect((await errand("resume", json.id, "--json")).json.status).toBe("unchecked");
  const refused = like(new RegExp(`did not run: (0.)?${LONG} has more digits`));
  expect(sent("strong")[1].results).toEqual([
    `bigint {"id":${LONG},"by":"card"}`,
    `bigint {"id":${LONG}}`,
    `bigint {"id":${LONG}}`,
    refused,
    refused,
    like(/"pid"/),
    refused,
    'number {"kind":"b","id":7}',
  ]);
  expect(readFileSync(join(folder, "lines"), "utf8")).toContain(`"arguments":{"id":${LONG}}`);
});
