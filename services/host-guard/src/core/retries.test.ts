import { expect, test } from "vitest";
import { fail } from "./retries.ts";

const waits = (kind, tries, retryAfterMs) =>
  Array.from({ length: tries }, (_, earlier) => {
    const agent = { id: "w1", failures: Array(earlier).fill(kind) };
    return fail({}, "w1/1/1", { agent }, { kind, message: "", retryAfterMs }, 0).next().value.retryAt;
  });

test.each([
  ["rate-limit", 12],
  ["transient", 5],
])("after %s, an agent waits as long as the provider asks, and never less than if it had not", (kind, tries) => {
  const unasked = waits(kind, tries);
  expect(unasked.slice(0, 3)).toEqual([500, 1000, 2000]);
  for (const asked of [0, 1000, 60_000])
    expect(waits(kind, tries, asked)).toEqual(unasked.map((ms) => Math.max(ms, asked)));
});
