import { join } from "node:path";
import { expect, test } from "vitest";
import { renderPage } from "../packages/documents/src/index.ts";
import { connect } from "../packages/sdk/src/errand.js";
import { lacks } from "./support/deploy/programs.ts";
import { at, docx, paragraph, pdf, xlsx } from "./support/documents.ts";
import { call, steps, useHome } from "./support/project.ts";
import { startSite } from "./support/site.ts";

const { home, project } = useHome();

const INVOICES = {
  "in/a.pdf": pdf([[at(50, 700, "Terms apply")], [at(50, 700, "Number: A-100"), at(50, 680, "Total: 12.50")]]),
  "in/b.docx": docx(["Number: B-200", "Total: 40.00"].map(paragraph)),
  "in/c.xlsx": xlsx([
    {
      name: "Invoice",
      rows: [
        ["Number", "C-300"],
        ["Total", [7.25, "0.00"]],
      ],
    },
  ]),
};
const RECORDS = [
  { number: "A-100", total: 12.5 },
  { number: "B-200", total: 40 },
  { number: "C-300", total: 7.25 },
];
const output = { file: "out.json", checks: [{ sourced: ["number", "total"] }] };
const submit = (records) => [
  call("write_file", { path: "out.json", content: JSON.stringify(records) }),
  call("submit"),
];
const DAMAGED = INVOICES["in/b.docx"].subarray(0, 300);

test("tools and checks read a folder of documents and a fetched one, and a source has its page", async () => {
  const site = await startSite({
    "/d.pdf": pdf([[at(50, 700, "Number: D-400"), at(50, 680, "Total: 9.00")]]),
    "/e.docx": DAMAGED,
  });
  const records = [...RECORDS, { number: "D-400", total: 9 }];
  const { run, errand, sent } = await project({
    task: { inputs: ["in"], web: [site.host], strategy: "solo", output },
    config: { web: { private: [site.host] } },
    files: INVOICES,
    script: steps({
      strong: [
        [call("read_file", { path: "in/a.pdf" })],
        [call("search", { pattern: "Total" })],
        [call("fetch", { url: `${site.url}/d.pdf` })],
        [call("fetch", { url: `${site.url}/e.docx` })],
        submit(records),
      ],
    }),
  });
  const { json } = await run();
  expect(json).toMatchObject({ status: "accepted", repairs: 0 });
  const [, read, searched, fetched, refused] = sent("strong").map(({ last }) => last);
  expect(read).toContain("[Page 2]\nNumber: A-100");
  expect(searched).toMatch(/b\.docx.*Total: 40\.00.*c\.xlsx.*\| Total \| 7\.25 \|/s);
  expect(fetched).toContain("[Page 1]\nNumber: D-400");
  expect(refused).toContain("e.docx is damaged");
  const { json: sources } = await errand("result", json.id, "--sources", "--json");
  expect(sources.filter(({ field }) => field === "total").map(({ page }) => page)).toEqual([
    2,
    undefined,
    undefined,
    1,
  ]);
});

test("a damaged file is refused before any spend, and in a batch it fails alone", async () => {
  const { run, errand, sent, folder } = await project({
    task: { inputs: { invoice: "in/" }, strategy: "solo", output },
    files: { "in/0.docx": DAMAGED, "in/a.pdf": INVOICES["in/a.pdf"] },
    script: () => ({ calls: submit(RECORDS.slice(0, 1)) }),
  });
  for (const refusal of [await errand("check", "."), await run()]) {
    expect(refusal.code).toBe(2);
    expect(refusal.stdout + refusal.stderr).toMatch(/in\/0\.docx is damaged.*Get a fresh copy/);
  }
  await using library = await connect({ home, url: "", config: join(folder, "errand.yaml") });
  await expect(library.start(folder, { inputs: { invoice: { content: DAMAGED } } })).rejects.toThrow(
    /invoice is damaged/,
  );
  expect(sent("strong")).toEqual([]);

  const { stdout } = await run("--each", "invoice=in/*");
  expect(stdout).toContain("0.docx is damaged");
  expect(stdout.match(/"status":"accepted"/g)).toHaveLength(1);
});

test.skipIf(lacks("tesseract"))("a result says which files the checks read by OCR", async () => {
  const { bytes } = await renderPage(INVOICES["in/a.pdf"], 2, 1600);
  const { errand } = await project({
    task: { inputs: ["a.png"], output },
    files: { "a.png": Buffer.from(bytes), "mine.json": RECORDS.slice(0, 1) },
  });
  const { json } = await errand("check", ".", "mine.json", "--json");
  expect(json.assurance.unproven).toContain("The text of a.png is what tesseract read by OCR, and may be misread.");
});
