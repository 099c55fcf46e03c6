import { globSync, readFileSync } from "node:fs";
import { decodeBuffer } from "encoding-sniffer";
import { describe, expect, test } from "vitest";
import { publicData } from "../../../../test/support/data.ts";
import { grounded, problems, unique } from "../../test/support.ts";

/** Each row: an input, values that occur in it, values that do not. */
function table(path, field, rows) {
  test.each(rows)(`${path}, ${field}: %j`, async (text, right, wrong) => {
    const task = { inputs: { [path]: text }, checks: [grounded(field)] };
    const accepted = [];
    for (const value of [...right, ...wrong]) {
      if ((await problems([{ [field]: value }], task)).length === 0) accepted.push(value);
    }
    expect(accepted).toEqual(right);
  });
}

table("page.html", "value", [
  ["<p>Senior\n <b>Eng</b>ineer</p>", ["Senior Engineer", " Senior  "], ["SeniorEngineer", "enior", "Senio", "senior"]],
  ["<div>Acme</div><div>Berlin</div>", ["Acme Berlin", "AcmeBerlin", "Berlin"], ["Ac me", "Berlin Acme"]],
  ["R&amp;D&nbsp;caf&eacute; Soft&shy;ware", ["R&D cafe\u0301", "Software"], ["R&amp;D", "cafe", "", " "]],
  ['<img alt="A &quot;big&quot; cat" title=dog>', ['A "big" cat', "dog"], ["cat dog", "img"]],
  ["a<script>x()</script>b<style>.red{}</style><!-- old -->", ["a b"], ["red", "old"]],
  ['<script>{"a":"Caf\\u00e9 &amp; \\"bar\\"","n":[1,234]}</script>', ['Café & "bar"', 234], [1234, "u00e9"]],
  ['<script>{"a":"&lt;p&gt;Good &lt;b&gt;pay&lt;/b&gt;"}</script>', ["Good pay"], ["Good p"]],
  [
    '<script>/"/; f(JSON.parse("{\\"a\\":\\"Z\\\\u00fcrich\\"}"), \'it\\\'s\')</script>',
    ["Zürich", "it's"],
    ["Zurich"],
  ],
  ['<p data-x="{&quot;a&quot;:&quot;M\\u00fcller&quot;}">', ["Müller"], ["Muller"]],
  ["東京都渋谷区のiPhone店 서울에서 नमस्ते", ["渋谷", "iPhone", "서울", "नमस्ते"], ["Phone", "नमस्त"]],
  ["5km 2015-02-20T19:00 5bb2a78d 20.03.2016", ["5", 5, "km", "2015-02-20", "2016", 20], ["201", "5bb2", -2, 201]],
  ["€ 1.299,95 or $2,450.50", [1299.95, 2450.5, "1299.95", "1.299,95"], [1299, 95, 299.95, "1.299", "95", 2450]],
  ["1&nbsp;234,5; 1'500; 12,34,567; 1.250; .75", [1234.5, 1500, 1234567, 1.25, 1250, 0.75], [12345, 75, 125]],
  ["349,<sup>95</sup> <i>12</i><i>.</i><i>40</i><td>7<td>8", [349.95, "349,95", 12.4, 7, 8], [78, 7.8]],
  ["low −4 °C, from 10-20, now -30% (55)", [-4, 10, 20, 30, -30, -55], [4, -20, -10]],
  ["<i>$</i> <i>9</i>/month", ["$9", "$ 9", "/month"], ["/mont"]],
  ["caf\ufffd true", [true, { a: ["true"] }], ["caf\ufffd", false, ["true", "no"]]],
]);

// Part of a value, and readings that the input rules out.
table("page.html", "value", [
  ["<td>-120.50<td>−$7.25<td>–3 kg", ["-120.50", -120.5, -7.25, -3], ["120.50", "120.5", 120.5, "$7.25", "3 kg", 3]],
  ["2024-01-05 -80.00 $-9.10", [-80, -9.1, 5, "5"], [80, "80.00", 9.1, "-05", -5]],
  ["<td>Tea<td>-<td>20<td>$10 -$30<td>5€-6€ -2 cups of flour", [20, "20", 30, "$30", 6, "2 cups of flour"], [-6]],
  ["Boston 02134, agent 007, .75", ["02134", 2134, ".75"], ["2134", "7", "75"]],
  ["<p>$50,000 to $61,250.50", [50000, 61250.5, "50000", "$50,000"], [50, "50", "50.0", "$50"]],
  ["<p>$1,250 or $12.50, and 2,500 in stock", [1250, 2500], [1.25, 2.5]],
  ['<p data-kg="2.125">1.250 € statt 1.399,00 €, Note 4.5<script>x=[1,234.5]</script>', [1250, 2.125, 4.5], [1.25]],
  ["<p>$12.50 or €1.250; EUR 30.000", [1250, 1.25, 30000], [30]],
  ["<p>1.250 at 192.168.100.200, version 2.5", [1250, 1.25], []],
  ["1&nbsp;299,00 € or 50 000 € or CHF 1'500", [1299, "1 299,00 €", 50000, 1500], [299, "299,00 €", 1, 50, "500"]],
  ['<script type="application/ld+json">{"price":12.345}</script>', [12.345], [12345]],
]);
table("a.json", "value", [
  ['{"a":12.345,"b":"7.500","c":-4}', [12.345, "12.345", 7500], [12345, "12345", "12,345", "4"]],
]);
table("a.jsonl", "value", [['{"a":1.250}\n{"a":1e3}', [1.25, 1000], [1250, 3]]]);
table("a.csv", "value", [
  ["Café Zoë;12,50\nTee;3,20\n", [12.5, "Café Zoë", "12,50"], [12, 50]],
  ["Café Zoë;12,50", [12.5], [50]],
  ["kg;price\n1.250;1.500\n2.5;7,5\n", [1.25, 1500], [1250, 1.5]],
]);
table("a.txt", "value", [
  ["Müller,4,8\n3,9,Kim\nLee,6,21 Elm Road", [4, 8, "8", 3, 9, "21 Elm Road"], [48]],
  ["Müller 4,8", [4.8], [8, "8"]],
]);

test.each([
  ["<p>The Miller’s Tale", "Miller's", 'is "Miller’s", with ’ (U+2019) for \' (U+0027).'],
  ["<p>Senior <b>Engineer</b> (Berlin)", "senior engineer", 'is "Senior Engineer".'],
  [`<p>${"word ".repeat(40)}9–5 daily`, `${"word ".repeat(40)}9-5 daily`, 'word 9–5 daily", with – (U+2013)'],
  ["<td>-120.50</td>", "120.50", 'is "-120.50".'],
  ["<td>02134</td>", "2134", 'is "02134".'],
  ["<td>-120.50</td>", 120.5, 'Read "-120.50" whole'],
  ["<td>$50,000</td>", 50, 'Read "50,000" whole'],
  ["<p>Cook", "Chief Zeppelin Officer", "Copy one stretch"],
])("a refusal shows the nearest text in %j", async (page, value, words) => {
  const task = { inputs: { "other.txt": "Mill", "a.html": page }, checks: [grounded("value")] };
  expect(await problems([{ value }], task)).toEqual([expect.stringContaining(words)]);
});

test.each([
  ["", ["/b/x", " /b/x", "/b/x\u00a0", ["/b/x"], "https://a.test/b/x"], 4],
  ['<link rel=canonical href="https://a.test/">', ["https://a.test/b/x", "/b/x", "https://A.test:443/b/./x"], 2],
  ['<a href="https://b.test/b/x">', ["/b/x", "https://b.test/b/x"], 0],
  ["<p>Caf\u00e9 7", ["Caf\u00e9", "Cafe\u0301", "Ca\u00adfé", 7, "7"], 3],
])("unique sees what grounded sees: %#", async (more, values, repeats) => {
  const inputs = { "a.html": `${more}<a href="https://a.test/"><a href="/b/x">` };
  const records = values.map((url) => ({ url }));
  const lines = await problems(records, { inputs, checks: [unique("url")].concat(grounded("url")) });
  const told = lines.filter((line) => line.includes("repeats"));
  expect(told.length + Number(/and (\d+) more/.exec(told.at(-1))?.[1] ?? 0)).toBe(repeats);
});

table("page.html", "url", [
  ['<a href="/files/May 2025.pdf">', ["/files/May 2025.pdf"], ["/files/May"]],
  [
    '<link rel=canonical href="https://a.test/jobs/"><a href="x-1?a=1&amp;b=2" class="job"><a href="/über uns">',
    ["x-1?a=1&b=2", "https://a.test/jobs/x-1?a=1&b=2", "/über uns", "https://a.test/%C3%BCber%20uns"],
    ["x-1", "x", "https://a.test/jobs/x-1", "https://b.test/jobs/x-1?a=1&b=2", "https://a.test/jobs/job", "/über"],
  ],
  [
    '<base href="/b/"><link rel=canonical href="https://a.test/c/"><a href="x"><img srcset="i,1.png 1x, j.png 2x">',
    ["https://a.test/b/x", "https://a.test/b/i,1.png", "j.png"],
    ["https://a.test/c/x"],
  ],
  [
    '<a href="https://a.test/"></a><a href="/jobs/12"></a><img src="//cdn.test/i.png">',
    ["/jobs/12", "https://a.test/jobs/12", "https://cdn.test/i.png"],
    ["/jobs/1", "/jobs", "/jobs/", "https://b.test/jobs/12", "https://a.test/jobs"],
  ],
  [
    `<script>u={a:"https:\\/\\/a.test\\/p?q=1"}</script><p onclick="go('/x/y')">See (https://b.test/A_(b)). https://c.test/lo...`,
    ["https://a.test/p?q=1", "/x/y", "https://b.test/A_(b)"],
    ["https://a.test/p", "https://b.test/A_", "https://c.test/lo"],
  ],
]);

table("a.csv", "value", [['name,a,b\n"Say ""hi""",5,100\n', ['Say "hi"', 5, 100, "100"], [5100, 5.1]]]);
table("a.json", "value", [['{"a":"x\\ny \\u00e9","b":[1.50,-2e3]}', ["x y é", 1.5, "1.50", -2000], ["ny", 2000]]]);
table("a.md", "value", [["If a<b &\nc [d](https://a.test/e).", ["a<b & c", "https://a.test/e"], ["https://a.test"]]]);
table("a.xml", "value", [
  ["<item><d><![CDATA[<p>A <b>b</b></p>]]></d><t>C &amp; D</t></item>", ["A b", "C & D"], ["E"]],
]);

test("follows dotted names and says where to mend", async () => {
  const task = { inputs: { "a.txt": "Oslo Bern /jobs/xy" }, checks: [grounded("at.city", "a.b", "url", "titel")] };
  expect(await problems([{ at: [{ city: "Oslo" }, { city: "Rome" }], "a.b": "Bern", url: "/jobs/x" }], task)).toEqual([
    expect.stringContaining('No record has the field "titel"'),
    'record 1, at.city[1]: "Rome" is not in the inputs. Copy one stretch of the text exactly, in whole words.',
    'record 1, url: "/jobs/x" is not a whole link in the inputs. Copy it in full.',
  ]);
});

test("finds the one wrong value among 100,000 records", async () => {
  const records = Array.from({ length: 100_000 }, (_, n) => ({ name: `Item number ${n}`, url: `/p/${n}` }));
  const page = records.map(({ name, url }) => `<li><a href="${url}">${name}</a>`).join("\n");
  records[70_000].name = "Item number 100000";
  const task = { inputs: { "a.html": page }, schema: { uniqueItems: true }, checks: [grounded("name", "url")] };
  expect(await problems(records, task)).toEqual([expect.stringMatching(/^record 70001, name/)]);
});

const pages = publicData("pages");

describe.each(pages ? globSync("*.html", { cwd: pages }) : [])("the real page %s", (name) => {
  const bytes = readFileSync(`${pages}/${name}`);
  const inputs = { [name]: decodeBuffer(bytes, { defaultEncoding: "utf-8", maxBytes: bytes.length }) };
  const { records } = JSON.parse(readFileSync(`${pages}/${name.replace(/html$/, "expected.json")}`, "utf8"));
  const fields = Object.keys(records[0] ?? { title: "" });
  const refused = async (changed, check) => {
    const lines = await problems(changed, { inputs, checks: [check] });
    return lines.length + Number(/and (\d+) more/.exec(lines.at(-1))?.[1] ?? 0);
  };

  test("grounds its right records", async () => {
    expect(await problems(records, { inputs, checks: [grounded(...fields)] })).toEqual([]);
  });

  test.skipIf(records.length === 0)("refuses invented, cut and duplicated ones", async () => {
    const field = ["title", "name", "description"].find((key) => fields.includes(key));
    const invented = records.map((record) => ({ [field]: `${record[field]} Deluxe` }));
    expect(await refused(invented, grounded(field))).toBe(records.length);

    const cut = records.flatMap((record) => /^.*\p{L}{2}(?=\p{L}{3})/u.exec(record[field])?.[0].slice(0, 200) ?? []);
    const whole = new Set(inputs[name].match(/\p{L}+/gu));
    const halves = cut.filter((text) => !whole.has(/\p{L}+$/u.exec(text)[0])).map((text) => ({ text }));
    expect(await refused(halves, grounded("text"))).toBe(halves.length);

    const links = records.flatMap(({ url }) => url ?? []);
    const moved = links.map((url) => new URL(url, "https://a.test").href.replace(/\/\/[^/]+/, "//invented.test"));
    const bad = [...links.map((url) => url.slice(0, -3)), ...moved].map((url) => ({ url }));
    expect(await refused(bad, grounded("url"))).toBe(bad.length);

    const distinct = [...new Map(records.map((record) => [JSON.stringify(record), record])).values()];
    expect(await refused([...distinct, records[0]], unique(...fields))).toBe(1);
  });
});

// Dates and credits as invoices print them.
table("invoice.txt", "value", [
  ["Due: 13 February 2026", ["2026-02-13"], ["2026-02-03", "2026-03-13", "2025-02-13"]],
  [
    "Feb. 20th, 2026; 1st of MARCH 2026; 05-Sep-26; 7 Sept 2026",
    ["2026-02-20", "2026-03-01", "2026-09-05", "2026-09-07"],
    [],
  ],
  [
    "3. März 2026, 1er août 2026, 9 de mayo de 2026, 2 lutego 2026",
    ["2026-03-03", "2026-08-01", "2026-05-09", "2026-02-02"],
    [],
  ],
  [
    "03.04.2026, 25.12.99, 2026/4/9, 2026年5月1日",
    ["2026-04-03", "1999-12-25", "2026-04-09", "2026-05-01"],
    ["2026-03-04"],
  ],
  [
    "01/03/2026-31/03/2026, 1-30 June 2026, 05 Mär 26, 4 May 10:30",
    ["2026-03-01", "2026-03-31", "2026-06-30", "2026-03-05"],
    ["2026-01-03", "2010-05-04"],
  ],
  ["03/04/2026", ["2026-04-03", "2026-03-04"], ["2026-04-04"]],
  ["Issued 25/03/2026, due 03/04/26", ["2026-03-25", "2026-04-03"], ["2026-03-04"]],
  ["Issued 3/25/2026, due 4/3/2026", ["2026-03-25", "2026-04-03"], ["2026-03-04"]],
  [
    "v1.2.26 at 10.11.12.13, 113 May 2026, 2 pallets 2026, May 2026",
    [],
    ["2026-02-01", "2012-11-10", "2013-12-11", "2026-05-13", "2026-05-20"],
  ],
  ["Total: (£180.00), a room (£95.00)", [-180, 95], [180]],
  ["£180.00 CR, 42.10- and 10-20, 7-day", [-180, 180, -42.1, 42.1], [-10, -7]],
]);
