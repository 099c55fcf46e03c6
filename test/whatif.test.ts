import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { publicData } from "./support/data.ts";
import { hasLlama, startLlama } from "./support/llama.ts";
import { BOOK, CACHED_PRICE } from "./support/long-run.ts";
import { ANSWER_TASK, call, useHome } from "./support/project.ts";

const { project } = useHome();
const trajectories = publicData("trajectories");
const costs = ({ json }) => Object.fromEntries(json.rows.map(({ policy, usd }) => [policy, usd]));

test.skipIf(!trajectories)(
  "on real transcripts, auto costs at most 0.4 of full on the long one, and never more",
  async () => {
    // With one price for any length, which is the harder case.
    const { errand } = await project({
      models: { strong: { price: { ...CACHED_PRICE, output: 12 }, contextWindow: 1e6 } },
    });
    for (const name of readdirSync(trajectories)) {
      const { auto, full } = costs(await errand("whatif", join(trajectories, name), "--json", "--policy", "full,auto"));
      expect(auto / full, name).toBeLessThanOrEqual(name.startsWith("pi-") ? 0.4 : 1);
    }
  },
);

test("a transcript is priced as a prefix cache would, on each model, and the output says what that leaves out", async () => {
  const messages = [
    { role: "user", content: [{ type: "text", text: "x".repeat(3974) }] },
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id: "a", function: { name: "read", arguments: { at: 1234 } } }],
    },
    { role: "tool", tool_call_id: "a", content: "y".repeat(1897) },
    { role: "assistant", content: "done" },
  ];
  const { errand } = await project({
    files: { "chat.json": messages, "bad.json": [{ role: "robot" }] },
    models: { strong: { price: CACHED_PRICE } },
  });
  const { json } = await errand(
    "whatif",
    "chat.json",
    "--json",
    "--policy",
    "full",
    "--model",
    "strong",
    "--model",
    "cheap",
  );
  expect(json.rows).toMatchObject([
    { tokens: { cacheWrite: 1500, cacheRead: 1000, output: 5 }, usd: 0.004 },
    { model: "openai-compatible/cheap", tokens: { uncachedInput: 1500, cacheRead: 1000 } },
  ]);
  expect((await errand("whatif", "chat.json")).stdout).toContain("cost and not quality");
  expect(await errand("whatif", "bad.json")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("messages[0].role"),
  });
});

test.skipIf(!hasLlama())(
  "against llama.cpp's cache, a run's price is within 5% of its bill, and under another policy within 10% of that one's",
  async () => {
    // With one call to choose from, both runs get the same replies.
    const llama = await startLlama([call("read_file", { path: "book.txt", length: 400 })]);
    onTestFinished(() => llama.close());
    const { run, errand } = await project({
      task: {
        ...ANSWER_TASK,
        strategy: "solo",
        inputs: ["book.txt"],
        limits: { steps: 24 },
        context: { options: { keep: 1 } },
      },
      files: { "book.txt": BOOK },
      models: {
        strong: { baseUrl: `${llama.url}/v1`, maxOutputTokens: 256, price: { input: 2, cacheRead: 0.2, output: 10 } },
      },
    });
    // So that both runs find the cache as warm.
    await run("--set", "limits.steps=1");
    const runs = {
      full: (await run("--set", "context.policy=full")).json,
      mask: (await run("--set", "context.policy=mask")).json,
    };
    expect([runs.mask.agents[0].context.cuts > 0, runs.mask.usd < 0.9 * runs.full.usd]).toEqual([true, true]);
    for (const [made, { id }] of Object.entries(runs)) {
      const priced = costs(await errand("whatif", id, "--json", "--policy", "full,mask"));
      for (const policy of ["full", "mask"])
        expect(Math.abs(priced[policy] / runs[policy].usd - 1), `${made} as ${policy}`).toBeLessThan(
          made === policy ? 0.05 : 0.1,
        );
    }
  },
);
