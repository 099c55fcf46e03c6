import { expect, onTestFinished, test } from "vitest";
import { hasLlama, startLlama } from "./support/llama.ts";
import { ANSWER_TASK, call, useHome } from "./support/project.ts";

const { project } = useHome();

// The model picks among these at random, so only the last can end the run, and only after the first.
const CALLS = [
  call("write_file", { path: "out.json", content: "[1]" }),
  call("list_files"),
  call("submit", { path: "out.json" }),
];

test.skipIf(!hasLlama()).each(["anthropic", "openai", "openai-compatible"])(
  "on %s, a run against llama.cpp's server is accepted, and its bill has that server's own token counts",
  async (provider) => {
    const llama = await startLlama(CALLS, { contextWindow: 65_536 });
    onTestFinished(() => llama.close());
    const baseUrl = provider === "anthropic" ? llama.url : `${llama.url}/v1`;
    const { run } = await project({
      task: { ...ANSWER_TASK, strategy: "solo", limits: { steps: 100, repairs: 100 } },
      models: { strong: { provider, baseUrl, maxOutputTokens: 256 } },
    });
    const { json } = await run();
    expect(json).toMatchObject({ status: "accepted", unconfirmedUsd: 0 });
    const [{ steps, tokens }] = json.agents;
    expect(steps).toBeGreaterThan(1);
    expect(tokens.cacheRead).toBeGreaterThan(0);
    expect(tokens).toMatchObject(await llama.counters());
  },
);
