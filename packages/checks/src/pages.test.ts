import { expect, test } from "vitest";
import { examine } from "./examine.ts";

const urls = ["https://example.com/jobs", "https://example.com/en/page2"];
const text = '<link rel="canonical" href="https://other.example/"><p>Pay is fair here.</p><a href="baker">Baker</a>';
const fetched = (url, result) => ({ tool: "fetch", arguments: { url }, result, path: "a.html", urls: [url] });
const SOURCES = {
  "an input": { inputs: [{ path: "a.html", text, urls }], toolUses: [] },
  "a call": { inputs: [], toolUses: [{ ...fetched(urls[0], text), urls }] },
};

async function problemsOf(file, check, written, sources) {
  const candidate = { path: file, text: written };
  const { problems = [] } = await examine({
    output: { file, checks: [check] },
    candidate,
    author: "model",
    ...sources,
  });
  return problems.join("\n");
}
const cite = (footnote, sources) =>
  problemsOf("a.md", { kind: "cited", min: 1 }, `So.[^1]\n\n[^1]: ${footnote}`, sources);

test.each(Object.entries(SOURCES))("links resolve against the last address of a page from %s", async (_, sources) => {
  const ground = (url) =>
    problemsOf(
      "a.json",
      { kind: "grounded", fields: ["url", "job"] },
      JSON.stringify([{ url, job: "Baker" }]),
      sources,
    );
  for (const url of ["https://example.com/en/baker", "baker", ...urls]) expect(await ground(url)).toBe("");
  for (const url of ["https://example.com/baker", "https://other.example/baker"])
    expect(await ground(url)).not.toBe("");
  expect(await problemsOf("a.json", { kind: "count", selector: "a" }, "[{}]", sources)).toBe("");
});

test.each(Object.entries(SOURCES))("a citation names a page from %s by any of its addresses", async (_, sources) => {
  for (const name of [...urls, `<${urls[0]}#pay>`, `[Jobs](${urls[1]})`, "a.html"])
    expect(await cite(`${name}: "Pay is fair"`, sources)).toBe("");
  expect(await cite('https://example.com/b: "Pay is low"', sources)).toContain("has not been fetched");
});

test("says that the text of a fetched scan came from OCR", async () => {
  const scan = { ...fetched(urls[0], "[Page 1, read by OCR]\nBaker"), path: "a.png", isDocument: true };
  const output = { file: "a.json", checks: [{ kind: "grounded", fields: ["job"] }] };
  const candidate = { path: "a.json", text: '[{"job":"Baker"}]' };
  const { findings } = await examine({ output, candidate, author: "model", inputs: [], toolUses: [scan] });
  expect(findings.scannedFiles).toEqual(["a.png"]);
});

test("words that a site repeats from its address are no source", async () => {
  const url = "https://example.com/find?q=Pay+is+very%20high";
  const sources = { inputs: [], toolUses: [fetched(url, "<p>Nothing found for Pay is very high</p>")] };
  expect(await cite(`${url}: "Pay is very high"`, sources)).toContain("repeats what an agent passed");
  const grounded = { kind: "grounded", fields: ["pay"] };
  expect(await problemsOf("a.json", grounded, '[{"pay":"Pay is very high"}]', sources)).toContain("has no source");
});
