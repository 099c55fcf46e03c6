import { Config, ModelAssignments, modelName, UsageError } from "@errand/protocol";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { assignModels, withDefaults } from "./index.ts";

const HAIKU = "anthropic/claude-haiku-5-5";
const TERRA = "openai/gpt-5.6-terra";
const LUNA = "openai/gpt-5.6-luna";
const local = {
  provider: "openai-compatible",
  model: "org/qwen3",
  baseUrl: "http://127.0.0.1:11434/v1",
  price: { input: 0, output: 0 },
};
const LOCAL = "openai-compatible/org/qwen3";

function resolve(config, { env = {}, choice = {}, workers = true } = {}) {
  return ModelAssignments.parse(assignModels(Config.parse(withDefaults(config, env, choice)), choice, { workers }));
}
const names = ({ parent, pools }) => [parent, ...pools.map(({ model }) => model)].map(modelName);
const pinned = (entry) => resolve({ models: { mine: entry } }).parent;

function mistake(config, options) {
  try {
    resolve(config, options);
  } catch (error) {
    expect(error).toBeInstanceOf(UsageError);
    return { at: error.at, message: error.message };
  }
  expect.unreachable();
}

describe("who plays which part", () => {
  const both = { ANTHROPIC_API_KEY: "secret", OPENAI_API_KEY: "secret" };
  const pools = { a: { model: HAIKU, description: "Cheap." }, b: { model: LUNA } };

  test.each([
    [{}, { env: both }, ["anthropic/claude-sonnet-5-5", HAIKU]],
    [{}, { env: { ...both, ANTHROPIC_API_KEY: "" } }, [TERRA, LUNA]],
    [{}, { env: both, choice: { parent: TERRA } }, [TERRA, HAIKU]],
    [{}, { choice: { parent: TERRA } }, [TERRA, TERRA]],
    [{}, { choice: { worker: LUNA } }, [LUNA, LUNA]],
    [{ models: { local } }, { env: both }, [LOCAL, LOCAL]],
    [{ models: { local } }, { env: both, choice: { worker: "local" } }, ["anthropic/claude-sonnet-5-5", LOCAL]],
    [{ parent: { model: TERRA } }, { env: both }, [TERRA, TERRA]],
    [{ pools }, { env: both }, [HAIKU, HAIKU, LUNA]],
    [{ pools }, { choice: { worker: TERRA } }, [HAIKU, TERRA, TERRA]],
    [{ parent: { model: TERRA }, pools: { a: { model: "openai/unpriced" } } }, { workers: false }, [TERRA]],
  ])("%j with %j", (config, options, expected) => {
    expect(names(resolve(config, options))).toEqual(expected);
  });

  test("pools keep their names and descriptions", () => {
    expect(resolve({ pools }).pools).toMatchObject([{ name: "a", description: "Cheap." }, { name: "b" }]);
    expect(resolve({ models: { local } }).pools[0].name).toBe("general");
  });

  test("the environment gives addresses, even to a flag's model, and never a key", () => {
    const env = { ...both, OPENAI_BASE_URL: "http://127.0.0.1:1/v1", ANTHROPIC_BASE_URL: "http://127.0.0.1:2" };
    const own = { provider: "openai", model: "gpt-5.6-luna", baseUrl: "http://127.0.0.1:3/v1" };
    const config = {
      models: { own, cheap: HAIKU },
      pools: { a: { model: "own" }, b: { model: "cheap" }, c: { model: LUNA } },
    };
    const { parent, pools } = resolve(config, { env, choice: { parent: TERRA } });
    expect(parent).toMatchObject({ baseUrl: env.OPENAI_BASE_URL, apiKeyEnv: "OPENAI_API_KEY" });
    expect(pools.map(({ model }) => model.baseUrl)).toEqual([own.baseUrl, env.ANTHROPIC_BASE_URL, env.OPENAI_BASE_URL]);
    expect(JSON.stringify(withDefaults({}, env, {}))).not.toContain("secret");
    expect(pinned(local)).not.toHaveProperty("apiKeyEnv");
  });
});

describe("mistakes", () => {
  const parent = { model: TERRA };
  const env = { OPENAI_BASE_URL: "http://127.0.0.1:1/v1" };

  test.each([
    [{}, {}, undefined, /Set ANTHROPIC_API_KEY or OPENAI_API_KEY/],
    [{ models: { a: TERRA, b: LUNA } }, {}, ["models"], /parent: \{ model: a \}/],
    [{ models: { strong: TERRA }, parent: { model: "strnog" } }, {}, ["parent", "model"], /mean "strong"/],
    [
      { models: { cheap: LUNA }, parent, pools: { a: { model: "chep" } } },
      { workers: false },
      ["pools", "a", "model"],
      /mean "cheap"/,
    ],
    [{ models: { unused: "antropic/x" }, parent }, {}, ["models", "unused"], /mean "anthropic\/x"/],
    [{ parent: { model: "constructor" } }, {}, ["parent", "model"], /Unknown model/],
    [{ parent }, { choice: { worker: "gpt-5.6-luna" } }, undefined, /^--worker-model: .*"openai\/gpt-5.6-luna"/],
    [{ parent: { model: "openai/gpt-5.6-tera" } }, { env }, ["parent", "model"], /"gpt-5.6-terra".*price: \{ input/s],
    [{}, { env, choice: { parent: "openai/unpriced" } }, undefined, /^--parent-model: No price/],
    [{ models: { a: LOCAL } }, {}, ["models", "a"], /baseUrl/],
    [{ models: { a: { ...local, contextWindow: 4096, maxOutputTokens: 4096 } } }, {}, ["models", "a"], /no room/],
    [
      { parent },
      { env: { OPENAI_BASE_URL: "http://me:secret@127.0.0.1" } },
      undefined,
      /^(?!.*secret).*OPENAI_BASE_URL/,
    ],
  ])("%j with %j", (config, options, at, message) => {
    expect(mistake(config, options)).toEqual({ at, message: expect.stringMatching(message) });
  });

  test.each([
    "anthropic/claude-haiku-4-55",
    { ...local, model: "gpt-5.6-terra", price: undefined },
    { ...local, provider: "openai", model: "gpt-oss-20b", price: undefined },
    { ...local, model: "gpt-5.6-terra", baseUrl: "https://api.openai.com.example/v1", price: undefined },
    { ...local, price: { input: 1 } },
  ])("%j gets nobody else's price", (entry) => {
    expect(mistake({ models: { mine: entry } }).message).toContain("No price is known");
  });
});

describe("prices", () => {
  test("come from the library, with tiers and the window", () => {
    expect(pinned(HAIKU)).toMatchObject({ contextWindow: 1_000_000, maxOutputTokens: 8192 });
    expect(pinned(HAIKU).price).toEqual({
      ...{ input: 0.1, cacheRead: 0.01, cacheWrite: 0.125, cacheWriteLong: 0.2, output: 0.5 },
      tiers: [{ above: 100_000, input: 0.5, cacheRead: 0.05, cacheWrite: 0.625, cacheWriteLong: 1, output: 2.5 }],
    });
    expect(pinned("anthropic/claude-haiku-4-5-20251001").price.input).toBe(1);
    expect(
      pinned({ provider: "openai-compatible", model: "gpt-4o", baseUrl: "https://api.openai.com/v1" }).price,
    ).toEqual({ input: 2.5, cacheRead: 1.25, cacheWrite: 2.5, cacheWriteLong: 2.5, output: 10 });
  });

  test("are those of the day", () => {
    onTestFinished(() => vi.useRealTimers());
    vi.setSystemTime("2026-07-01");
    expect(pinned(TERRA).price.input).toBe(2.5);
    vi.setSystemTime("2026-12-01");
    expect(pinned(TERRA).price).toMatchObject({ input: 2, cacheWriteLong: 5 });
  });

  test.each([
    ["claude-haiku-5-5", { output: 3 }, [0.1, 0.01, 0.125, 0.2, 3]],
    ["claude-haiku-5-5", { input: 1 }, [1, 0.1, 1.25, 2, 0.5]],
    ["claude-haiku-5-5", { input: 0, output: 0 }, [0, 0, 0, 0, 0]],
    ["unlisted", { input: 4, output: 20 }, [4, 4, 5, 8, 20]],
    ["unlisted", { input: 4, output: 20, cacheRead: 0, cacheWrite: 9 }, [4, 0, 9, 9, 20]],
  ])("of %s give way to %j", (model, price, [input, cacheRead, cacheWrite, cacheWriteLong, output]) => {
    expect(pinned({ provider: "anthropic", model, price }).price).toEqual({
      input,
      cacheRead,
      cacheWrite,
      cacheWriteLong,
      output,
    });
  });

  test("the default output cap leaves room in a small window", () => {
    expect(pinned({ ...local, contextWindow: 4096 }).maxOutputTokens).toBe(2048);
  });
});
