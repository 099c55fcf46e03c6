import { expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { run } from "../packages/checks/test/support.ts";
import { jsonSchemaOf } from "../packages/sdk/src/schema.js";

const matching = (regex) => z.string().regex(regex);
const padded = z.string().overwrite((text) => text.trim().padEnd(3));

test.each([
  ["a date", z.coerce.date(), ["2020-01-01", "March 5, 2020", 0], ["next Tuesday"]],
  ["a URL", z.url().describe("d"), ["https://example.com/jobs/köln", "https://a.b/c d?e=[1]"], ["http://", "/a"]],
  ["a web URL", z.httpUrl(), ["https://example.com"], ["mailto:a@b.co"]],
  ["trimmed text", z.string().trim().min(1).describe("d"), [" a "], ["  "]],
  ["longer trimmed text", z.string().trim().min(3), [" a b"], [" ab "]],
  ["text that is trimmed last", z.string().min(1).trim(), ["  "], [""]],
  ["either case", matching(/^(?<n>ab)[c-eé]{2}[^x]\d$/i).min(1), ["ABCÉy1", "abcdY1"], ["abcdX1", "abcfy1"]],
  ["two patterns", matching(/^a/i).regex(/b$/i), ["AB"], ["AC"]],
  ["lines", matching(/^a.b$/ms), ["x\na\nb\ny"], ["xa\nb"]],
  ["needless escapes", matching(/^\d+-[\w-.@]+:{a}[+-]$/), ["1-a.-@:{a}-"], ["1-!:{a}-"]],
  ["escaped letters, without the flag u", matching(/^p{L}q[_\]]$/), ["p{L}q]"], ["aq_"]],
  ["either case, with the flag u", matching(/^\p{Lu}[\]k-m]\x61$/iu), ["éLA", "É]a"], ["1la"]],
  ["a rewrite that does not end trimmed", padded.min(3), ["a  ", "  a"], []],
  ["a rewrite that throws on other text", z.url().overwrite((url) => new URL(url).href), ["https://a.b"], []],
  ["a zod 3 URL", z3.string().url(), ["https://example.com/köln"], ["http://"]],
  ["zod 3 text", z3.string().trim().min(1).regex(/^a*$/i), ["A"], ["", "b"]],
])("the validator agrees with zod on %s", async (_, item, good, bad) => {
  const schema = await jsonSchemaOf(item.array(), "output.schema");
  for (const value of [...good, ...bad]) {
    const { verdict } = await run(JSON.stringify([value]), { schema });
    const expected = good.includes(value) ? [true, "passed"] : [false, "failed"];
    expect([item.safeParse(value).success, verdict.kind], value).toEqual(expected);
  }
});
