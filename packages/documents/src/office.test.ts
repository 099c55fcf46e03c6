import { expect, test } from "vitest";
import { docx, office, paragraph, run, table, xlsx } from "../../../test/support/documents.ts";
import { readDocument } from "./index.ts";

const textOf = async (bytes) => (await readDocument(bytes, "file")).text;

test("a DOCX reads with its changes accepted, its notes and its boxes", async () => {
  const body = [
    `<w:p><w:pPr><w:pStyle w:val="H"/></w:pPr>${run("Terms")}</w:p>`,
    paragraph(
      `${run("The fee is ")}<w:del><w:r><w:delText>900</w:delText></w:r></w:del><w:ins>${run("750")}</w:ins>` +
        `${run(" per m")}${run("2", '<w:vertAlign w:val="superscript"/>')}${run("secret", "<w:vanish/>")}` +
        '<w:r><w:instrText>PAGE</w:instrText><w:footnoteReference w:id="5"/></w:r>',
    ),
    paragraph(
      `<w:r><mc:AlternateContent><mc:Choice><w:txbxContent>${paragraph("Boxed")}</w:txbxContent></mc:Choice>` +
        `<mc:Fallback><w:txbxContent>${paragraph("Boxed")}</w:txbxContent></mc:Fallback></mc:AlternateContent></w:r>`,
    ),
    paragraph("[Page 7]"),
  ];
  const parts = {
    styles: '<w:styles><w:style w:styleId="H"><w:name w:val="heading 2"/></w:style></w:styles>',
    header: `<w:hdr>${paragraph("Acme &amp; Sons")}</w:hdr>`,
    footer: `<w:ftr>${paragraph("IBAN 123")}</w:ftr>`,
    footnotes: `<w:footnotes><w:footnote w:id="0">${paragraph("-")}</w:footnote><w:footnote w:id="5">${paragraph("Net.")}</w:footnote></w:footnotes>`,
    comments: `<w:comments><w:comment w:author="Legal">${paragraph("Too low?")}</w:comment></w:comments>`,
  };
  expect((await textOf(docx(body, parts))).split("\n\n")).toEqual([
    "[Header]\nAcme & Sons",
    "[Body]\n## Terms",
    "The fee is 750 per m²[^1]",
    "Boxed",
    " [Page 7]",
    "[Notes]\n[^1] Net.",
    "[Footer]\nIBAN 123",
    "[Comments]\nLegal: Too low?\n",
  ]);
});

test("a DOCX's lists are numbered as Word numbers them", async () => {
  const level = (depth, style, text) =>
    `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${style}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const numbering =
    `<w:numbering><w:abstractNum w:abstractNumId="0">${level(0, "upperRoman", "%1.")}${level(1, "lowerLetter", "%1(%2)")}</w:abstractNum>` +
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>';
  const item = (depth) =>
    `<w:p><w:pPr><w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="1"/></w:numPr></w:pPr>${run("x")}</w:p>`;
  const text = await textOf(docx([0, 1, 1, 0, 1].map(item), { numbering }));
  expect(text.trimEnd().split("\n\n")).toEqual(["I. x", "  I(a) x", "  I(b) x", "II. x", "  II(a) x"]);
});

test("a merged label is in each of its rows, and a merged amount only in the first", async () => {
  const cell = (text, settings) => `<w:tc><w:tcPr>${settings}</w:tcPr>${paragraph(text)}</w:tc>`;
  const [start, more] = ['<w:vMerge w:val="restart"/>', "<w:vMerge/>"];
  const rows = [
    cell("Wide", '<w:gridSpan w:val="2"/>') + cell("Sum", ""),
    cell("North", start) + cell("a", "") + cell("12.50", start),
    cell("", more) + cell("b", "") + cell("", more),
  ];
  const expected = "| Wide |  | Sum |\n|---|---|---|\n| North | a | 12.50 |\n| North | b |  |\n";
  expect(await textOf(docx([`<w:tbl><w:tr>${rows.join("</w:tr><w:tr>")}</w:tr></w:tbl>`]))).toBe(expected);
  const merges = ["A1:B1", "A2:A3", "C2:C3"].map((range) => `<mergeCell ref="${range}"/>`).join("");
  const cells = [
    ["Wide", null, "Sum"],
    ["North", "a", [12.5, "0.00"]],
    [null, "b"],
  ];
  const book = xlsx([{ name: "S", rows: cells, rest: `<mergeCells>${merges}</mergeCells>` }]);
  expect(await textOf(book)).toBe(`[Sheet 1: S]\n${expected}`);
});

test("a table that only frames another is no table", async () => {
  const frame = `<w:tbl><w:tr><w:tc>${paragraph("Hello")}${table([["a", "b"]])}</w:tc></w:tr></w:tbl>`;
  expect(await textOf(docx([frame]))).toBe("Hello\n\n| a | b |\n|---|---|\n");
});

test.each([
  [[45356, "d mmm yyyy"], "", "5 Mar 2024"],
  [[43894, "d mmm yyyy"], 'date1904="1"', "5 Mar 2024"],
  [[0.75, "h:mm AM/PM"], "", "6:00 PM"],
  [[-1234.567, '"$"#,##0.00;("$"#,##0.00)'], "", "($1,234.57)"],
  [[0.125, "0.0%"], "", "12.5%"],
  [[2134, "00000"], "", "02134"],
  [0.1 + 0.2, "", "0.3"],
  ["<c><f>A9*2</f><v>14</v></c>", "", "14"],
  ['<c t="e"><v>#N/A</v></c>', "", "#N/A"],
  ["two\nlines | 請求", "", "two lines \\| 請求"],
])("the cell %j reads as the sheet shows it", async (cell, settings, shown) => {
  expect(await textOf(xlsx([{ name: "S", rows: [[cell]] }], { settings }))).toBe(`[Sheet 1: S]\n| ${shown} |\n|---|\n`);
});

test("a hidden sheet is marked, a title stands above its table, and a formula with no result is reported", async () => {
  const rows = [
    [null, "Sales"],
    [null, "a", null, "b"],
    [null, 1, null, "<c><f>B3*2</f></c>"],
  ];
  expect(await readDocument(xlsx([{ name: "Old", state: "hidden", rows }]), "file")).toEqual({
    text: "[Sheet 1, hidden: Old]\nSales\n\n| a | b |\n|---|---|\n| 1 | =B3*2 |\n",
    gap: expect.stringContaining("1 formula with no saved result"),
  });
});

test("slides come in the deck's order, each with its title first and its notes", async () => {
  const body = (text) => `<a:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></a:txBody>`;
  const shape = (type, text) => `<p:sp><p:ph type="${type}"/>${body(text)}</p:sp>`;
  const cells = `<p:graphicFrame><a:tbl><a:tr><a:tc>${body("Q1")}</a:tc><a:tc>${body("40")}</a:tc></a:tr></a:tbl></p:graphicFrame>`;
  const deck = office({
    "main.xml": [
      '<p:presentation><p:sldIdLst><p:sldId id="9" r:id="slide2"/><p:sldId id="8" r:id="slide1"/></p:sldIdLst></p:presentation>',
      { slide1: "a.xml", slide2: "b.xml" },
    ],
    "a.xml": [`<p:sld show="0">${cells}</p:sld>`],
    "b.xml": [`<p:sld>${shape("body", "Up")}${shape("title", "Sales")}</p:sld>`, { notesSlide: "n.xml" }],
    "n.xml": [`<p:notes>${shape("body", "Smile.")}${shape("sldNum", "1")}</p:notes>`],
  });
  expect(await textOf(deck)).toBe(
    "[Slide 1]\nSales\n\nUp\n\n[Notes]\nSmile.\n\n[Slide 2, hidden]\n| Q1 | 40 |\n|---|---|\n",
  );
});
