import { readDocument } from "@errand/documents";
import { expect, test } from "vitest";
import { at, docx, grid, paragraph, pdf, run, table, xlsx } from "../../../test/support/documents.ts";
import { caseOf, grounded, judge, problems } from "../test/support.ts";

const sourced = (...fields) => ({ kind: "sourced", fields });

async function read(files) {
  const entries = Object.entries(files).map(async ([name, content]) => [
    name,
    { content, binary: true, text: (await readDocument(content, name)).text },
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

const changed = (records, at, change) => records.with(at, { ...records[at], ...change });

const STAFF = ["Ada Byron", "Bo Chan", "Cy Dale", "Di Evans", "Ed Fox", "Flo Gray", "Gus Hart", "Hal Ives"].map(
  (name, at) => ({ name, city: ["Oslo", "New York", "Lima"][at % 3], pay: 1100.5 + 137 * at }),
);
const HEAD = ["Name", "City", "Pay"];
const ROWS = STAFF.map(({ name, city, pay }) => [name, city, pay.toLocaleString("en", { minimumFractionDigits: 2 })]);
const XS = [50, 200, 350];
const page = (rows, number) => [at(50, 760, "Staff list"), ...grid(rows, XS), at(280, 30, `Page ${number} of 2`)];

test.each([
  ["a PDF that repeats its header", pdf([page([HEAD, ...ROWS.slice(0, 5)], 1), page([HEAD, ...ROWS.slice(5)], 2)])],
  ["a PDF that does not", pdf([page([HEAD, ...ROWS.slice(0, 5)], 1), page(ROWS.slice(5), 2)])],
  ["a PDF with one row on its last page", pdf([page([HEAD, ...ROWS.slice(0, 7)], 1), page(ROWS.slice(7), 2)])],
  [
    "the lines of a PDF",
    pdf(
      [0, 4].map((from) =>
        grid(
          ROWS.slice(from, from + 4).map(([a, b, c]) => [`${a}, ${b}: $${c}`]),
          XS,
        ),
      ),
    ),
  ],
  ["a DOCX", docx([paragraph("Staff list"), table([HEAD, ...ROWS, ["Total", "", "12,640.00"]])])],
  [
    "a sheet with an empty row",
    xlsx([{ name: "Staff", rows: [["Staff list"], HEAD, ...ROWS.slice(0, 5), [], ...ROWS.slice(5)] }]),
  ],
])("sourced holds records to the rows of %s", async (_, bytes) => {
  const task = { inputs: await read({ staff: bytes }), checks: [sourced("name", "city", "pay")] };
  expect(await problems(STAFF, task)).toEqual([]);
  expect(await problems(changed(STAFF, 6, { pay: STAFF[1].pay }), task)).toEqual([expect.stringContaining("record 7")]);
  expect(await problems(changed(STAFF, 1, { city: "York" }), task)).toEqual([expect.stringContaining("record 2")]);
  expect(await problems(STAFF.slice(0, 5), task)).toEqual([expect.stringContaining("3 items have no record")]);
  expect(await problems(STAFF.slice(0, 7), task)).toEqual([expect.stringContaining("1 item has no record")]);
});

test("sourced takes one record from each document of a folder, whatever its format and length", async () => {
  const records = Array.from({ length: 7 }, (_, at) => ({
    number: `INV-10${at}`,
    vendor: `${STAFF[at].name} Ltd`,
    total: 120 * (at + 3),
  }));
  const files = records.map(({ number, vendor, total }, nth) => {
    const top = [vendor, `Invoice number: ${number}`, `Bill to: ${STAFF[7].name}`];
    const items = Array.from({ length: nth + 1 }, (_, line) => [
      `Part ${"ABCDEFG"[line]}`,
      `${line + 1}`,
      `${11 + line}.00`,
    ]);
    const sums = [
      ["Subtotal", total / 1.2],
      ["VAT (20%)", total / 6],
      ["Total", total],
    ];
    const rows = [["Item", "Qty", "Amount"], ...items, ...sums.map(([name, sum]) => ["", name, sum.toFixed(2)])];
    return [
      [
        `in/${nth}.pdf`,
        pdf([
          [
            ...grid(
              top.map((line) => [line]),
              XS,
              760,
            ),
            ...grid(rows, XS, 660),
          ],
        ]),
      ],
      [`in/${nth}.docx`, docx([...top.map(paragraph), table(rows)])],
      [`in/${nth}.xlsx`, xlsx([{ name: "Invoice", rows: [...top.map((line) => [line]), [], ...rows] }])],
    ][nth % 3];
  });
  const task = { inputs: await read(Object.fromEntries(files)), checks: [sourced("number", "vendor", "total")] };
  expect((await judge.judge(caseOf(records, task))).verdict).toEqual({ kind: "passed", records: 7 });
  for (const [at, { total }] of records.entries()) {
    expect(await problems(changed(records, at, { total: Math.round(total / 1.2) }), task)).toHaveLength(1);
    expect(await problems(changed(records, at, { total: null }), task)).toHaveLength(1);
    expect(await problems(changed(records, at, { vendor: records.at(at - 1).vendor }), task)).toHaveLength(1);
    expect(await problems(records.toSpliced(at, 1), task)).toEqual([expect.stringContaining(`in/${at}.`)]);
  }
});

test("the sums below an invoice's items are no items", async () => {
  const items = STAFF.slice(0, 6).map(({ name, pay }) => ({ item: name, amount: pay }));
  const rowsOf = (own) => [
    ["Item", "Qty", "Amount"],
    ...own.map(({ item, amount }) => [item, "1", amount.toFixed(2)]),
    ...["Subtotal", "VAT (20%)", "Balance due:"].map((name) => [name, "", "99.00"]),
  ];
  const files = {
    "a.pdf": pdf([grid(rowsOf(items.slice(0, 3)), XS)]),
    "b.docx": docx([table(rowsOf(items.slice(3)))]),
  };
  const task = { inputs: await read(files), checks: [sourced("item", "amount")] };
  expect(await problems(items, task)).toEqual([]);
  expect(await problems(items.slice(0, 5), task)).toEqual([expect.stringContaining("1 item has no record")]);
});

test("a source has its page, and its offsets are those of the text", async () => {
  const link = `<w:hyperlink r:id="hyperlink">${run("Zed | Co")}</w:hyperlink>`;
  const inputs = await read({
    "staff.pdf": pdf([page([HEAD, ...ROWS.slice(0, 5)], 1), page(ROWS.slice(5), 2)]),
    "firm.docx": docx([table([HEAD, [link, "Rome", "7"]])], {}, { hyperlink: "https://example.com/zed" }),
  });
  const records = [...STAFF, { name: "Zed | Co", url: "https://example.com/zed" }];
  const task = { inputs, checks: [grounded("name", "url")] };
  expect(await problems(records, task)).toEqual([]);
  const sources = await judge.sources(caseOf(records, task));
  expect(sources.map(({ file, page, start, end }) => [page, inputs[file].text.slice(start, end)])).toEqual([
    ...STAFF.map(({ name }, at) => [at < 5 ? 1 : 2, name]),
    [undefined, "Zed \\| Co"],
    [undefined, "https://example.com/zed"],
  ]);
});

test("errand's own marks ground nothing, and a sheet's name does", async () => {
  const inputs = await read({
    "a.pdf": pdf([[at(50, 700, "one")], [at(50, 700, "two")]]),
    "b.xlsx": xlsx([{ name: "March", rows: [["x"]] }]),
  });
  for (const checks of [[grounded("a")], [sourced("a")]]) {
    expect(await problems([{ a: 2 }, { a: "Page" }, { a: "March" }], { inputs, checks })).toEqual([
      expect.stringContaining("record 1"),
      expect.stringContaining("record 2"),
    ]);
  }
});

test("a quote may run over lines, pages, cells and a footnote's mark", async () => {
  const note = `${run("Rents rose")}<w:r><w:footnoteReference w:id="2"/></w:r>${run(" in spring.")}`;
  const inputs = await read({
    "a.pdf": pdf([[at(50, 700, "The board met and"), at(50, 688, "agreed to sell")], [at(50, 700, "the old mill.")]]),
    "b.docx": docx([paragraph(note), table([HEAD, ROWS[0]])]),
  });
  const cite = (source, quote) =>
    problems(`It is so.[^1]\n\n[^1]: ${source}: "${quote}"\n`, { file: "out.md", inputs, checks: [{ kind: "cited" }] });
  expect(await cite("a.pdf", "met and agreed to sell the old mill")).toEqual([]);
  expect(await cite("b.docx", "Rents rose in spring.")).toEqual([]);
  expect(await cite("b.docx", "Ada Byron | Oslo")).toEqual([]);
  expect(await cite("b.docx", "Ada Byron Oslo 1,100.50")).toEqual([]);
  expect(await cite("a.pdf", "agreed to sell the new mill")).toHaveLength(1);
});
