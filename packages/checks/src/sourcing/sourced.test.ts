import { globSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { publicData } from "../../../../test/support/data.ts";
import { card, cards, jobsOf, LAYOUTS, MISTAKES, page } from "../../test/layouts.ts";
import { examine } from "../examine.ts";

/** In this thread, since there are thousands of cases. */
async function problems(records, inputs, { checks = [], ...options } = {}) {
  const fields = [...new Set(records.flatMap(Object.keys))];
  const result = await examine({
    output: { file: "out.json", checks: [{ kind: "sourced", fields, ...options }, ...checks] },
    candidate: { path: "out.json", text: JSON.stringify(records) },
    inputs: Object.entries(inputs).map(([path, text]) => ({ path, text })),
    toolUses: [],
    author: "model",
  });
  return result.problems ?? [];
}
const like = (pattern) => expect.stringMatching(pattern);
const jobs = jobsOf(1);
const only = (records, ...fields) =>
  records.map((record) => Object.fromEntries(fields.map((name) => [name, record[name]])));

test.each(Object.entries(LAYOUTS))("%s: the right answer passes in any order, and no mistake does", async (_, lay) => {
  for (const right of [1, 2, 3].map((seed) => jobsOf(seed))) {
    const inputs = lay(right);
    expect(await problems(right, inputs)).toEqual([]);
    expect(await problems(right.toReversed(), inputs)).toEqual([]);
    const passed = [];
    for (const [name, spoil] of Object.entries(MISTAKES)) {
      if ((await problems(spoil(right), inputs)).length === 0) passed.push(name);
    }
    expect(passed).toEqual([]);
  }
});

test.each(Object.entries(LAYOUTS))(
  "%s: any of the fields, and any of the records, may be asked for",
  async (_, lay) => {
    const inputs = lay(jobs);
    for (const fields of [["title"], ["url"], ["title", "url"], ["firm", "city"], ["city", "pay"]]) {
      expect(await problems(only(jobs, ...fields), inputs), `${fields}`).toEqual([]);
    }
    for (const some of [[jobs[3]], [jobs[0], jobs[9]], jobs.filter(({ city }) => city !== "Oslo")]) {
      expect(await problems(some, inputs, { complete: false })).toEqual([]);
    }
  },
);

test.each([
  ["another's link", /^record 7: title is from item 7 and url from item 6\. .*has "\/jobs\/106-/],
  ["a title with no end", /^record 7, title: "\w+ \w+" is not cut from .* is "\w+ \w+ \w+"\.$/],
  ["a null pay", /^record 7, pay: it has no value, but item 7 has "\$37,\d+" there\.$/],
  ["crossed fields", /^record 7, firm: ".*" is from the wrong place in item 7\./],
  ["a repeated record", /^record 13: it is from item 7, as record 7 is\./],
  ["only four", /^8 items have no record; the first begins "\w+ \w+ \w+ .*" \(page.html at \d+\); then come/],
  ["a link of the menu", /^record 13: it is not from an item like/],
  ["an invented title", /^record 7, title: "Chief Kite Flyer" is not in the inputs/],
])("the refusal of %s says what to mend", async (mistake, words) => {
  expect((await problems(MISTAKES[mistake](jobs), page(cards(jobs))))[0]).toMatch(words);
});

test("a few records may not take a heading that only their items have", async () => {
  const hasLine = (at) => at % 4 === 1;
  const items = jobs.map(
    ({ title, firm }, at) => `<li>${hasLine(at) ? `<h3 class=line>${firm}</h3>` : ""}<h3 class=name>${title}</h3></li>`,
  );
  const inputs = page(`<ul>${items.join("")}</ul>`);
  expect(await problems(only(jobs, "title"), inputs)).toEqual([]);
  const first = jobs.map(({ title, firm }, at) => ({ title: hasLine(at) ? firm : title }));
  expect(await problems(first, inputs)).toEqual(Array(3).fill(like(/is from the wrong place/)));
});

test.each([
  ["titles", "Report 12,,\nMade on 2025-05-01,by hand,\n\nRole,Town,Days\n"],
  ["two rows", "Job,Place,Time\nRole,Town,Days\n"],
  ["years", "Title,City,2025\n"],
])("a table's header of %s is no item, and its first row is", async (_, header) => {
  const inputs = { "a.csv": header + jobs.map(({ title, city }, at) => `${title},${city},${at}`).join("\n") };
  const right = only(jobs, "title", "city");
  expect(await problems(right, inputs)).toEqual([]);
  expect(await problems(right.slice(1), inputs)).toEqual([like(/^1 item has no record/)]);
});

test("one record, or two, do not pass for a whole list", async () => {
  for (const size of [1, 2]) {
    expect(await problems(jobs.slice(0, size), page(cards(jobs)))).toEqual([like(/^1\d items have no record/)]);
  }
});

test("an empty output passes only where `count` allows it", async () => {
  const [inputs, fields] = [page(""), ["title"]];
  expect(await problems([], inputs, { fields })).toEqual([like(/no records.*`count`/)]);
  expect(await problems([], inputs, { fields, checks: [{ kind: "count", min: 0 }] })).toEqual([]);
});

test("a selector says which elements are the items", async () => {
  const inputs = page(`<div id="new">${cards(jobs.slice(0, 4))}</div><div id="old">${cards(jobs.slice(4))}</div>`);
  const selector = "#new .job";
  expect(await problems(jobs.slice(0, 4), inputs)).toEqual([like(/^8 items/)]);
  expect(await problems(jobs.slice(0, 4), inputs, { selector })).toEqual([]);
  expect(await problems(jobs.slice(0, 3), inputs, { selector })).toEqual([like(/^1 item has/)]);
  expect(await problems(jobs.slice(0, 5), inputs, { selector })).not.toEqual([]);
  const rows = LAYOUTS["two rows for each"](jobs);
  expect(await problems(jobs, rows, { selector: "tr:has(a)" })).toEqual([]);
  expect(await problems(MISTAKES["swapped pay"](jobs), rows, { selector: "tr:has(a)" })).toHaveLength(2);
});

const list = (write, items = jobs) => page(`<ul>${items.map((job, at) => `<li>${write(job, at)}</li>`).join("")}</ul>`);
const titled = (more) => jobs.map((job, at) => ({ title: job.title, ...more(job, at) }));
const TAGS = ["Remote", "Visa", "Night shift"];
const tagsOf = (at) => TAGS.slice(0, at % 4);
const isOnSale = (at) => at % 3 === 0;

// Each has the inputs, the right records, and changes to the seventh record that must fail.
test.each([
  [
    "lists of values",
    list(
      (job, at) =>
        `<h3>${job.title}</h3><p>${tagsOf(at)
          .map((tag) => `<a class=tag>${tag}</a>`)
          .join(" ")}`,
    ),
    titled((_, at) => ({ tags: tagsOf(at) })),
    [{ tags: ["Remote"] }, { tags: [] }, { tags: TAGS }],
  ],
  [
    "a list in one text",
    list((job, at) => `<h3>${job.title}</h3><p>${tagsOf(at).join(", ")}`),
    titled((_, at) => ({ tags: tagsOf(at) })),
    [{ tags: [] }, { tags: TAGS }],
  ],
  [
    "nested fields",
    page(cards(jobs)),
    titled(({ firm, city }) => ({ at: { firm, city } })),
    [{ at: { firm: jobs[6].firm, city: null } }],
  ],
  [
    "resolved links",
    page(`<link rel=canonical href="https://a.test/all/">${cards(jobs)}`),
    titled(({ url }) => ({ url: `https://a.test${url}` })),
    [{ url: `https://a.test${jobs[5].url}` }, { url: `https://b.test${jobs[6].url}` }],
  ],
  [
    "sale prices",
    list(
      (job, at) =>
        `<h3>${job.title}</h3><p class=price>${isOnSale(at) ? `<del>€9${at},00</del> <ins>€5${at},50</ins>` : `€5${at},50`}`,
    ),
    titled((_, at) => ({ price: Number(`5${at}.5`) })),
    [{ price: 96 }],
  ],
  [
    "a single sale price",
    list(
      (job, at) =>
        `<h3>${job.title}</h3><s class=usual>$${at + 20}</s>`.replaceAll(/(?<=<\/?)s\b/g, "span") +
        (at === 2 ? "<b>$9</b>" : ""),
    ),
    titled((_, at) => ({ price: at === 2 ? 9 : at + 20 })),
    [{ price: 9 }],
  ],
  [
    "titles that the page cuts short",
    list(({ title }) => `<a title="${title}">${title.length > 20 ? `${title.slice(0, 17)}...` : title}</a>`),
    titled(() => ({})),
    [{ title: jobs[6].title.split(" ")[0] }],
  ],
  [
    "badges within a title",
    list(({ title, city }, at) => `<h3>${title} ${at % 3 ? "" : "<small>New</small>"}</h3>${city}`),
    titled(({ city }) => ({ city })),
    [{ title: "New" }],
  ],
  [
    "figures in one line",
    list(({ title }, at) => `<h3>${title}</h3><p>${at + 1} beds, ${at + 3} baths, ${50 + at} m²`),
    titled((_, at) => ({ beds: at + 1, baths: at + 3 })),
    [{ beds: 9, baths: 7 }, { baths: 56 }, { baths: null }],
  ],
  [
    "labelled lines",
    list(({ title, city }, at) => `<h3>${title}</h3><p>${at % 3 ? "Team: Core" : `City: ${city}`}`),
    titled(({ city }, at) => ({ city: at % 3 ? null : city })),
    [{ city: null }],
  ],
  [
    "a section's heading in each record",
    page([0, 4, 8].map((from) => `<h2>Team ${"ABC"[from / 4]}</h2>${cards(jobs.slice(from, from + 4))}`).join("")),
    titled(({ url }, at) => ({ url, team: `Team ${"ABC"[at >> 2]}` })),
    [{ url: jobs[5].url }],
  ],
  [
    "a cell that spans rows",
    page(
      `<table>${jobs.map(({ title, city }, at) => `<tr>${at % 4 ? "" : `<td rowspan=4>Team ${"ABC"[at / 4]}`}<td>${title}<td>${city}`).join("")}</table>`,
    ),
    titled(({ city }, at) => ({ city, team: `Team ${"ABC"[at >> 2]}` })),
    [{ city: null }],
  ],
  [
    "a table with a title, a header and a total",
    {
      "a.csv": `Pay in May\n\nRole;Days\n${jobs.map(({ title }, at) => `${title};${at % 3},5`).join("\n")}\nTotal;18,0\n`,
    },
    titled((_, at) => ({ days: (at % 3) + 0.5 })),
    [{ days: 1.5 }],
  ],
  [
    "equal rows",
    { "a.csv": `shop,item,n\n${jobs.map((_, at) => `S${at % 2},Tea,${at % 3}`).join("\n")}` },
    jobs.map((_, at) => ({ shop: `S${at % 2}`, n: at % 3 })),
    [{ n: 1 }],
  ],
])("it copes with %s", async (_, inputs, right, changes) => {
  expect(await problems(right, inputs)).toEqual([]);
  for (const change of changes) {
    expect(await problems(right.with(6, { ...right[6], ...change }), inputs), JSON.stringify(change)).not.toEqual([]);
  }
});

test.each([
  ["one paragraph", (sentences) => sentences.join(" ")],
  [
    "a paragraph for each",
    (sentences) => ["We are hiring, and would like to hear from you.", ...sentences].join("\n\n"),
  ],
  ["paragraphs of several", (sentences) => sentences.map((one, at) => one + (at % 3 ? " " : "\n\n")).join("")],
])("prose in %s has too little form to be refused", async (_, join) => {
  const forms = [
    ({ title, city }) => `In ${city} we need a ${title} soon.`,
    ({ title, city }) => `A ${title} would join the ${city} office.`,
    ({ title, city }) => `Our next ${title}, who may live near ${city}, starts in May.`,
  ];
  const text = join(jobs.map((job, at) => forms[at % 3](job)));
  for (const inputs of [{ "a.txt": text }, page(`<p>${text.replaceAll("\n\n", "<p>")}`)]) {
    expect(await problems(only(jobs, "title", "city"), inputs)).toEqual([]);
  }
});

test("a page about one thing passes", async () => {
  expect(await problems([jobs[0]], page(`<ul>${card(jobs[0])}</ul>`))).toEqual([]);
});

test("20,000 rows with no rare value are matched in any order", async () => {
  const rows = Array.from({ length: 20_000 }, (_, at) => ({
    shop: `Shop ${at % 20}`,
    day: ((at / 20) % 25) | 0,
    item: `Tea ${(at / 500) | 0}`,
  }));
  const inputs = { "a.csv": `shop,day,item\n${rows.map((row) => Object.values(row)).join("\n")}` };
  const shuffled = rows.map((_, at) => rows[(at * 7919) % rows.length]);
  expect(await problems(shuffled, inputs)).toEqual([]);
  expect(await problems(shuffled.slice(1), inputs)).toEqual([like(/^1 item has no record/)]);
});

const pages = publicData("pages");

describe.each(pages ? globSync("*.html", { cwd: pages }) : [])("the real page %s", (name) => {
  const { records, encoding } = JSON.parse(readFileSync(`${pages}/${name.replace(/html$/, "expected.json")}`, "utf8"));
  const inputs = { [name]: new TextDecoder(encoding).decode(readFileSync(`${pages}/${name}`)) };

  test.skipIf(records.length === 0)(
    "passes its right records, and no column of them shifted or left short",
    async () => {
      expect(await problems(records, inputs)).toEqual([]);
      expect(await problems(records.slice(1), inputs)).not.toEqual([]);
      for (const field of Object.keys(records[0])) {
        const shifted = records.map((record, at) => ({ ...record, [field]: records.at(at - 1)[field] }));
        const isSame = shifted.every((record, at) => record[field] === records[at][field]);
        expect((await problems(shifted, inputs)).length === 0, field).toBe(isSame);
        expect(
          await problems(
            only(records, field).filter((one) => one[field] !== null),
            inputs,
            { complete: false },
          ),
          field,
        ).toEqual([]);
      }
    },
  );
});

test("two records that take a field from different columns pass, and that field is not called sourced", async () => {
  const findings = async (city) =>
    (
      await examine({
        output: { file: "out.json", checks: [{ kind: "sourced", fields: ["name", "city"] }] },
        candidate: {
          path: "out.json",
          text: JSON.stringify([
            { name: "Mill", city: "Leeds" },
            { name: "Forge", city },
          ]),
        },
        inputs: [{ path: "a.csv", text: "name,city,county\nMill,Leeds,Yorkshire\nForge,Truro,Cornwall\n" }],
        toolUses: [],
        author: "model",
      })
    ).findings;
  expect(await findings("Truro")).toEqual({});
  expect(await findings("Cornwall")).toEqual({ unplacedFields: ["city"] });
});
