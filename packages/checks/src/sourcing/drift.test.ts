import { load } from "cheerio";
import { expect, test } from "vitest";
import { jobsOf, page } from "../../test/layouts.ts";
import { describeLayout, findDrift } from "./drift.ts";

const card = ({ title, firm, url }, at) =>
  `<li class="card"><a href="${url}">${title}</a><span>${firm}</span><p class="price">$${10 * at + 5}.50</p>` +
  `${at % 4 ? `<i class="stock">${at} left</i>` : ""}<small>1 of 0</small></li>`;
const shop = (seed, edit = (html) => html, around = "") =>
  page(
    `${around}<ul>${jobsOf(seed, 20)
      .map((job, at) => edit(card(job, at), at))
      .join("")}</ul>`,
  )["page.html"];

/** What a cheap model might have written for the first page. */
function run(text) {
  const $ = load(text);
  const records = $("li.card")
    .toArray()
    .map((li) => ({
      title: $(li).find("a").text(),
      maker: $(li).find("span").first().text(),
      price: Number.parseFloat($(li).find(".price").text().slice(1)) || 0,
      stock: Number.parseInt($(li).find(".stock").text(), 10) || null,
      isNew: true,
      shop: "Made up by the script",
    }));
  return { records, inputs: [{ path: "page.html", text }] };
}
const layout = await describeLayout(run(shop(1)));
const driftOn = (text) => findDrift({ layout, ...run(text) });

test.each([
  ["other items", shop(2)],
  ["a new advert and footer", shop(3, undefined, '<div class="ad"><span>Sale</span> from $1.00</div>')],
  ["a wrapper around the list", shop(3, undefined, "<div><section>")],
  [
    "a new badge that the script ignores",
    shop(4, (html, at) => (at % 3 ? html : html.replace("<a", "<em>Hot</em><a"))),
  ],
  ["no stock shown on some more cards", shop(5, (html, at) => (at % 2 ? html.replace(/<i.*<\/i>/, "") : html))],
])("a page with %s keeps its layout", async (_, text) => {
  expect(await driftOn(text)).toBeUndefined();
});

test.each([
  [
    "a class renamed on 19 cards",
    (html, at) => (at === 1 ? html : html.replace('"stock"', '"left"')),
    /stock: it has no value/,
  ],
  [
    "a class renamed on one card",
    (html, at) => (at === 1 ? html.replace('"stock"', '"left"') : html),
    /record 2, stock/,
  ],
  ["a badge put first", (html) => html.replace("<span>", '<span class="badge">New</span><span>'), /maker: "New"/],
  [
    "a bare badge put first on one card",
    (html, at) => (at === 4 ? html.replace("<span>", "<span>New</span><span>") : html),
    /record 5, maker/,
  ],
  ["prices past $1,000", (html) => html.replace(/\$\d+/, "$$1,299"), /price: 1 is not from/],
  ["a missing price, read as 0", (html, at) => (at === 6 ? html.replace(/<p.*<\/p>/, "") : html), /record 7, price: 0/],
  [
    "a badge within a title",
    (html, at) => (at === 2 ? html.replace("</a>", "</a><a> Ask</a>") : html),
    /record 3, title/,
  ],
])("%s is another layout", async (_, edit, words) => {
  expect(await driftOn(shop(2, edit))).toMatch(words);
});

test("a list of one has the layout of a longer list", async () => {
  const one = shop(2, (html, at) => (at === 1 ? html : ""));
  expect(await driftOn(one)).toBeUndefined();
  expect(await findDrift({ layout: await describeLayout(run(one)), ...run(shop(1)) })).toBeUndefined();
});

test("a page about one thing is known by the places of its values", async () => {
  const about = (html, maker) => ({
    records: [{ title: "Tea", maker }],
    inputs: [{ path: "a.html", text: `<div><h1>Tea</h1>${html}</div>` }],
  });
  const layout = await describeLayout(about("<span>Acme</span>", "Acme"));
  expect(await findDrift({ layout, ...about("<span>Brill</span><p>More</p>", "Brill") })).toBeUndefined();
  expect(await findDrift({ layout, ...about("<span>New</span><span>Brill</span>", "New") })).toMatch(/maker/);
});
