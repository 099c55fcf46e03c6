import { expect, test } from "vitest";
import { at, grid, pdf } from "../../../test/support/documents.ts";
import { readDocument } from "./index.ts";

const textOf = async (...pages) => (await readDocument(pdf(pages), "file")).text;
const pageOf = async (page) => (await textOf(page)).replace("[Page 1]\n", "").trimEnd();
const lines = (x, texts, top = 700) => texts.map((text, down) => at(x, top - 12 * down, text));
const cellsOf = (text) => [...text.matchAll(/^\| (.*) \|$/gm)].map(([, row]) => row.split(" | "));

const LEFT = [
  "the first column starts up here and",
  "goes on for some more lines as it",
  "tells its own short story from the",
  "top to the very bottom of the page",
];
const RIGHT = LEFT.map((line) => line.replace("the", "our"));

test.each([
  ["one after the other", [...lines(50, LEFT), ...lines(320, RIGHT)]],
  ["line by line", lines(50, LEFT).flatMap((line, down) => [line, lines(320, RIGHT)[down]])],
  ["from the right", [...lines(320, RIGHT), ...lines(50, LEFT)]],
])("columns of text that are drawn %s are read in order, under their running head", async (_, columns) => {
  expect(await pageOf([at(50, 740, "Journal"), at(500, 740, "17"), ...columns])).toBe(
    `Journal  17\n\n${LEFT.join("\n")}\n\n${RIGHT.join("\n")}`,
  );
});

const ROWS = [
  ["Item", "Debit", "Credit", "Note"],
  ["Wireless mouse with cable", "12.50", "", "paid by card at desk"],
  ["Large black desk lamp", "", "1,300.00", "sent back to the shop"],
  ["Box of printer paper", "7.25", "", "paid in cash on site"],
];
const XS = [50, 220, 300, 400];

test.each([
  ["by rows", grid(ROWS, XS)],
  [
    "by columns",
    XS.flatMap((x, across) =>
      grid(
        ROWS.map((row) => [row[across]]),
        [x],
      ),
    ),
  ],
  ["on a turned page", { draw: ["0 1 -1 0 792 0 cm 1 0 0 1 0 -50 cm", ...grid(ROWS, XS, 600)], entries: "/Rotate 90" }],
  ["twice, to look bold", [...grid(ROWS, XS), "1 0 0 1 0.3 0 cm", ...grid(ROWS, XS)]],
])("a table that is drawn %s keeps its rows and its empty cells", async (_, page) => {
  expect(cellsOf(await pageOf(page))).toEqual(ROWS);
});

test("a table keeps its columns on a page where one is empty", async () => {
  expect(cellsOf(await textOf(grid(ROWS, XS), grid([ROWS[1], ROWS[3]], XS), grid([ROWS[2]], XS)))).toEqual([
    ...ROWS,
    ROWS[1],
    ROWS[3],
    ROWS[2],
  ]);
});

test("a cell that wraps between rules is one cell", async () => {
  const rules = [712, 695, 667, 650].map((y) => `40 ${y} m 400 ${y} l S`);
  const cells = [
    ...grid([["Part", "Price"]], XS),
    ...lines(50, ["A very well-", "made chair"], 684),
    at(220, 672, "90.00"),
  ];
  expect(cellsOf(await pageOf([...rules, ...cells, ...grid([["Desk", "120.00"]], XS, 655)]))).toEqual([
    ["Part", "Price"],
    ["A very well-made chair", "90.00"],
    ["Desk", "120.00"],
  ]);
});

test("a broken word is joined as the document spells it elsewhere", async () => {
  const text = ["A regulation is long-term. The regu-", "lation has a long-", "term aim."];
  expect(await pageOf(lines(50, text))).toBe("A regulation is long-term. The regulation\nhas a long-term\naim.");
});

test("a footnote's number does not join a figure, and text off the page is left out", async () => {
  const page = ["BT /F 10 Tf 50 700 Td (It cost 100) Tj /F 6 Tf 4 Ts (2) Tj 0 Ts ET", at(700, 700, "beyond")];
  expect(await pageOf(page)).toBe("It cost 100²");
});

test("a form's values stand beside their captions", async () => {
  const field = (rest) => `<< /Type /Annot /Subtype /Widget /F 4 ${rest} >>`;
  const fields = [
    field("/FT /Tx /T (name) /V (Ada Byron) /DA (/Helv 10 Tf 0 g) /Rect [150 696 300 710]"),
    field("/FT /Btn /T (agree) /V /Yes /AS /Yes /Rect [150 681 162 693]"),
  ].join(" ");
  const page = { draw: grid([["Name"], ["Agreed"]], XS), entries: `/Annots [${fields}]` };
  const { text } = await readDocument(
    pdf([page], { catalog: "/AcroForm << /Fields [] /NeedAppearances true >>" }),
    "file",
  );
  expect(cellsOf(text)).toEqual([
    ["Name", "Ada Byron"],
    ["Agreed", "☒"],
  ]);
});
