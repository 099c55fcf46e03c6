import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "cheerio";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { publicData } from "../../../test/support/data.ts";
import { SEED } from "../../../test/support/dice.ts";
import { select } from "./checks/count.ts";

const SELECTORS = [
  ...["*", "body > *", "table > tbody > tr", "td:first-child", "li:last-child", "p:nth-of-type(2n)", ":only-child"],
  ...["a + *", "b ~ p", "div:has(> a)", "b:has(+ *)", "template *", "svg a", ":root", "option:checked", "> html"],
  ...["[href]", ".a", "#b *", "[class~=b]:not(p)", "[type=HIDDEN]", "[constructor]", "[constructor*=a]", "[__proto__]"],
  ...["tr:gt(0)", "p:first b", "a:even, p:last", "div:not(:eq(1))"],
  ...[":empty", "td:parent", ":contains('a b')", "p:ICONTAINS(AB)", String.raw`:\65 mpty`],
];

/** Each match with what lies above it, and where its opening tag ends. */
async function expectSameMatches(page, selectors) {
  const $ = load(page, { sourceCodeLocationInfo: true });
  const pathOf = (node) => (node ? `${pathOf(node.parent)}/${node.name}` : "");
  const describe = (node, end) => `${pathOf(node)} ${node.namespace} ${JSON.stringify(node.attribs)} ${end}`;
  for (const selector of selectors) {
    const whole = $.root().find(selector).toArray();
    const compact = await select(selector, page, { withOffsets: true });
    expect(compact.map((node) => describe(node, node.tagEnd))).toEqual(
      whole.map((node) => describe(node, node.sourceCodeLocation?.startTag?.endOffset ?? -1)),
    );
    expect(await select(selector, page)).toHaveLength(whole.length);
  }
}

const TAGS = `a b i nobr p div li ul br table tbody tr td th caption col select option form input template svg math
  annotation-xml foreignObject title script style noscript textarea pre html head body frameset meta`.split(/\s+/);
const ATTRIBUTES = ["", "", " class=a", ' class="a b" id=b', " href=a xlink:href=b", " type=hidden", " __proto__=a"];
const piece = fc.oneof(
  {
    weight: 4,
    arbitrary: fc
      .tuple(fc.constantFrom(...TAGS), fc.constantFrom(...ATTRIBUTES, " encoding=text/html", "/"))
      .map(([tag, attributes]) => `<${tag}${attributes}>`),
  },
  { weight: 2, arbitrary: fc.constantFrom(...TAGS).map((tag) => `</${tag}>`) },
  { weight: 2, arbitrary: fc.constantFrom("a", " b", "b", "\n", "&amp;", "\0", "<!-- a -->", "<!doctype html>") },
);

test("a selector matches in the compact tree what it matches in cheerio's own, however broken the page", async () => {
  const pages = fc.array(piece, { maxLength: 60, size: "max" }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.asyncProperty(pages, (page) => expectSameMatches(page, SELECTORS)),
    { seed: SEED, numRuns: 100 },
  );
});

test("a long text or attribute is whole", async () => {
  const word = "a".repeat(300_000);
  const page = `<!--${word}--><p title="${word}z">${"x ".repeat(2000)}${word}z</p><b><b><b><b class=a><p>a`;
  await expectSameMatches(page, ["[title$=az]", `p:contains(${"x ".repeat(2000)}a)`, "p:contains(az)", "p b"]);
});

const folder = publicData("pages");

test.skipIf(!folder)("a selector matches the same in real pages", async () => {
  for (const name of readdirSync(folder).filter((one) => one.endsWith(".html")))
    await expectSameMatches(readFileSync(join(folder, name), "utf8"), ["*", "a:contains(e), :empty"]);
});
