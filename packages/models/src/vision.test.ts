import { expect, test } from "vitest";
import { canSee, imageTokensMax } from "./vision.ts";

test.each([
  ["anthropic", "claude-haiku-4-5", undefined, true],
  ["anthropic", "claude-haiku-4-5", false, false],
  ["anthropic", "deepseek-chat", undefined, false],
  ["openai", "a-model-of-next-year", undefined, true],
  ["openai", "o3-mini", undefined, false],
  ["openai-compatible", "google/gemini-2.5-flash", undefined, true],
  ["openai-compatible", "qwen2.5vl:7b", undefined, true],
  ["openai-compatible", "gpt-oss:20b", undefined, false],
  ["openai-compatible", "my-model", undefined, false],
  ["openai-compatible", "my-model", true, true],
])("on %s, %s with vision %s sees: %s", (provider, model, vision, sees) => {
  expect(canSee({ provider, model, vision })).toBe(sees);
});

test("the bound on an image's tokens is at least what each provider's formula gives", () => {
  const sides = [1, 27, 29, 33, 513, 769, 1176, 1568];
  for (const [width, height] of sides.flatMap((width) => sides.map((height) => [width, height]))) {
    const squares = (side) => Math.ceil(width / side) * Math.ceil(height / side);
    const tiles = Math.min(8, squares(512));
    for (const [provider, model, tokens] of [
      ["anthropic", "claude-opus-5-5", squares(28)],
      ["anthropic", "claude-3-haiku", (width * height) / 750],
      ["openai", "gpt-5.6-sol", 1.2 * squares(32)],
      ["openai", "gpt-4o", 85 + 170 * tiles],
      ["openai-compatible", "openai/gpt-4o-mini", 2833 + 5667 * tiles],
      ["openai-compatible", "pixtral-12b", squares(16)],
    ])
      expect(imageTokensMax({ provider, model }, { width, height })).toBeGreaterThanOrEqual(tokens);
  }
});
