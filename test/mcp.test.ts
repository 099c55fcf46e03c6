import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clientOf } from "./support/mcp.ts";
import { ANSWER, ANSWER_TASK, call, gate, steps, useHome, writeFiles } from "./support/project.ts";

const { home, project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);
const goal = "Count them.";

test("each sound task is a tool, which gives its checked output and cost, and takes nothing beyond the folder", async () => {
  const long = JSON.stringify(Array.from({ length: 9000 }, (_, index) => index));
  const made = await project({
    files: {
      "secret.txt": "outside",
      "tasks/count/task.yaml": { goal, ...ANSWER_TASK, inputs: ["absent.txt"], limits: { usd: 0.5, repairs: 0 } },
      "tasks/broken/task.yaml": { gaol: goal },
      "tasks/deep/er/task.yaml": {
        name: "Café menu",
        goal,
        output: { file: "a.json", checks: [{ equals: "a.json" }] },
      },
      "tasks/deep/er/a.json": [1],
      "tasks/get_run/task.yaml": { goal },
      "tasks/data/one.txt": "one",
      "tasks/data/.env": "hidden",
    },
    script: ({ first }) => {
      const content = first.includes("At length.") ? long : first.includes("Badly.") ? "{}" : "[1]";
      return {
        calls: [call("write_file", { path: "out.json", content }), call("submit")],
        usage: { uncachedInput: 1000, output: 100 },
      };
    },
  });
  const { client, use, outcome, names } = await clientOf(made, "tasks");
  expect(await names()).toEqual([
    "count",
    "Cafe_menu",
    like(/^get_run_\w{6}$/),
    "get_run",
    "continue_run",
    "cancel_run",
    "message_run",
    "list_runs",
  ]);
  expect((await client.listTools()).tools[0].description).toMatch(/^Count them.*absent.txt.*at most \$0.50/s);

  const inputs = { "absent.txt": { content: "a" }, data: "data" };
  const { isError, content, structuredContent } = await use("count", { inputs, labels: { a: "b" } });
  expect([isError, JSON.parse(content[0].text)]).toEqual([false, structuredContent]);
  expect(structuredContent).toMatchObject({ status: "accepted", value: [1], usd: 0.003, output: { records: 1 } });
  expect(made.server.requests[0].first).toContain("data/one.txt");
  expect(made.server.requests[0].first).not.toContain(".env");

  const bad = await use("count", { inputs, details: "Badly." });
  expect(bad).toMatchObject({ isError: true, structuredContent: { status: "rejected", usd: 0.003 } });
  expect(bad.structuredContent).not.toHaveProperty("value");

  let { id, part } = await outcome("count", { inputs, details: "At length." });
  const parts = [part.text];
  for (; part.nextOffset; parts.push(part.text)) ({ part } = await outcome("get_run", { id, offset: part.nextOffset }));
  expect([parts.length, parts.join("")]).toEqual([3, long]);

  symlinkSync(join(made.folder, "secret.txt"), join(made.folder, "tasks/data/link.txt"));
  const from = (path) => ({ inputs: { "absent.txt": path } });
  const refusals = [
    ["count", { limits: { usd: 9 } }, /limits: unknown key/],
    ["count", {}, /There is no .*absent.txt/],
    ["count", from("../secret.txt"), /is outside/],
    ["count", from(join(home, "stack/client.nk")), /is outside/],
    ["count", from("data/link.txt"), /is outside/],
    ["count", from("data"), /link.txt leads outside/],
    ["count", from("data/.env"), /is withheld/],
    ["count", from("deep/er/a.json"), /is withheld/],
    ["broken", {}, /no tool broken.*task.yaml:1: gaol: unknown key/s],
    ["get_run", { id: "nothing" }, /There is no run/],
  ];
  for (const [name, args, why] of refusals)
    expect(await use(name, args)).toMatchObject({ isError: true, content: [{ text: like(why) }] });
  expect(made.server.requests).toHaveLength(3);

  const followUp = await outcome("continue_run", { id: structuredContent.id, text: "Once more." });
  expect([followUp.status, followUp.usd, made.server.requests[3].step]).toEqual(["accepted", 0.003, 2]);

  writeFiles(made.folder, { "tasks/broken/task.yaml": { goal } });
  rmSync(join(made.folder, "tasks/count"), { recursive: true });
  expect((await names()).slice(0, 2)).toEqual(["broken", "Cafe_menu"]);
  expect(await use("get_run", { id })).toMatchObject({ isError: true, content: [{ text: like(/another task/) }] });
});

test("a long run outlives its server, reports progress, and waits for a person and not for the client", async () => {
  const [before, after] = [gate(), gate()];
  const made = await project({
    task: { name: "slow", ...ANSWER_TASK },
    script: steps({
      strong: [
        () => before.pass().then(() => [call("list_files")]),
        () => after.pass().then(() => [call("ask", { question: "Sure?" })]),
        ANSWER,
      ],
    }),
  });
  const first = await clientOf(made, ".");
  const { id, status } = await first.outcome("slow", { id: "slow", waitSeconds: 0 });
  expect(status).toBe("running");
  await first.client.close();

  const { outcome } = await clientOf(made, ".");
  const told = [];
  const onprogress = ({ message }) =>
    told.push(message) === 1 ? before.open() : /list_files/.test(message) && after.open();
  const waiting = await outcome("slow", { id: "slow", waitSeconds: 600 }, { onprogress });
  expect(waiting).toMatchObject({ id, status: "waiting", detail: like(/Only a person.*Sure\?/s) });
  expect(told).toContain(`Run ${id}, $0.0030: parent: list_files`);

  await made.errand("answer", `${id}-1`, "Yes.");
  expect(await outcome("get_run", { id })).toMatchObject({ status: "accepted", value: [1], usd: 0.009 });
  const other = await outcome("slow");
  expect(await outcome("cancel_run", { id: other.id })).toMatchObject({ status: "cancelled" });
});

test("a client is told that an output waits for review, and gets it only once a person has approved", async () => {
  const made = await project({
    task: { name: "count", output: { ...ANSWER_TASK.output, checks: [{ person: "Right?" }] } },
    script: steps({ strong: [ANSWER] }),
  });
  const { outcome } = await clientOf(made, ".");
  const { id, ...waiting } = await outcome("count", { waitSeconds: 600 });
  expect(waiting).toMatchObject({ status: "waiting", detail: like(/Only a person.*review of out.json: Right\?/s) });
  expect(waiting).not.toHaveProperty("value");
  await made.errand("approve", `${id}-1`);
  expect(await outcome("get_run", { id, waitSeconds: 600 })).toMatchObject({ status: "accepted", value: [1] });
});
