import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, onTestFinished, test, vi } from "vitest";
import { publicData } from "../../../test/support/data.ts";
import { lacks } from "../../../test/support/deploy/programs.ts";
import { at, docx, grid, paragraph, pdf } from "../../../test/support/documents.ts";
import { readDocument, renderPage } from "./index.ts";

const [PDF, DOCX] = [pdf([[at(50, 700, "Hello")]]), docx([paragraph("Hello")])];
const compound = (stream) =>
  Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.from(`${stream}\0`, "utf16le")]);
const LOCK = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${"ab".repeat(32)}> /U <${"cd".repeat(32)}> >>`;

/** The archive's directory says that its main part unpacks to this many bytes. */
function claiming(size) {
  const bytes = docx([paragraph(randomBytes(600_000).toString("hex"))]);
  bytes.writeUInt32LE(size, bytes.lastIndexOf("main.xml", bytes.lastIndexOf("main.xml") - 1) - 22);
  return bytes;
}

test.each([
  ["a.pdf", pdf([[]], { trailer: LOCK }), /protected by a password/],
  ["a.xlsx", compound("EncryptedPackage"), /protected by a password/],
  ["a.xls", compound("Workbook"), /old \.xls format.*save it as \.xlsx/],
  ["a.docx", compound("WordDocument"), /old \.doc format.*save it as \.docx/],
  ["a.pdf", PDF.subarray(0, 400), /damaged \(it is cut short\)/],
  ["a.docx", DOCX.subarray(0, 400), /is damaged/],
  ["a.docx", claiming(5), /fails its checksum/],
  ["a.docx", claiming(510 * 2 ** 20), /unpacks to 511 MB, past the limit/],
  ["a.pptx", Buffer.alloc(0), /it is empty/],
  ["a.pdf", Buffer.from("<html>Not found</html>"), /no PDF file at all/],
  ["a.xlsx", zipSync({ "a.txt": new Uint8Array(1) }), /no XLSX file at all/],
])("%s is refused with its cause (%#)", async (name, bytes, cause) => {
  await expect(readDocument(bytes, name)).rejects.toThrow(cause);
});

test("the content says what a file is, and not its name", async () => {
  expect(await readDocument(DOCX, "a.pdf")).toEqual({ text: "Hello\n" });
  expect(await readDocument(PDF, "a.doc")).toEqual({ text: "[Page 1]\nHello\n" });
  expect(await readDocument(zipSync({ "a.docx": [DOCX, { level: 0 }] }), "all.zip")).toEqual({});
  expect(await readDocument(Buffer.alloc(162), "in/~$letter.docx")).toEqual({});
});

const ROWS = [
  ["Item", "Price"],
  ["Walnut desk", "420.00"],
  ["Oak chair", "95.50"],
];
const BORDERS = [712, 696, 680, 664].map((y) => `40 ${y} m 300 ${y} l S 190 712 m 190 664 l S`);
const photo = async () => (await renderPage(pdf([[...BORDERS, ...grid(ROWS, [50, 200])]]), 1, 1600)).bytes;

test.skipIf(lacks("tesseract"))("OCR reads an image's table, if it is asked to", async () => {
  expect(await readDocument(await photo(), "a.png")).toEqual({});
  expect(await readDocument(await photo(), "a.png", { images: true })).toEqual({
    text: "[Page 1, read by OCR]\n| Item | Price |\n|---|---|\n| Walnut desk | 420.00 |\n| Oak chair | 95.50 |\n",
  });
});

test("without tesseract, an image and a scanned page say that they ground nothing", async () => {
  const image = await photo();
  vi.stubEnv("PATH", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await readDocument(image, "a.png", { images: true })).toEqual({
    gap: expect.stringMatching(/cannot ground anything without OCR\. Install tesseract/),
  });
  const scan = ["600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI"];
  expect(await readDocument(pdf([[at(50, 700, "Hello")], scan]), "a.pdf")).toEqual({
    text: "[Page 1]\nHello\n\n[Page 2, a scan that was not read]\n",
    gap: expect.stringContaining("has scanned pages (2), which cannot ground anything"),
  });
});

const folder = publicData("documents");
const read = (name) => readDocument(readFileSync(join(folder, name)), name);

test.skipIf(!folder)("each public document is read, or refused with its cause", async () => {
  const refused = {};
  for (const name of readdirSync(folder).filter((one) => !/scan|\.png$/.test(one))) {
    await read(name).then(
      ({ text }) => expect(text, name).toMatch(/\w/),
      ({ message }) => Object.assign(refused, { [name]: message }),
    );
  }
  expect(refused).toEqual({
    "pass_protected.xlsx": expect.stringContaining("password"),
    "password-example.pdf": expect.stringContaining("password"),
    "test.xls": expect.stringContaining("old .xls"),
  });
  expect(
    (await read("ca-warn-report.pdf")).text.match(/^(?:\| \d\d\/\d\d\/\d{4} ){3}(?:\| [^|]*){4}\|$/gm),
  ).toHaveLength(633);
  expect((await read("federal-register-2020-17221.pdf")).text).toMatch(
    /contact Boeing\nCommercial Airplanes, Attention/,
  );
  expect((await read("nics-background-checks-2015-11-rotated.pdf")).text).toContain("| Alabama | 18,870 | 23,022 |");
});
