// Tasks that are large in different ways, each at any size.
import { calling, marker } from "../model/play.js";
import { TEXT } from "../work.js";
import { longPage, longTable } from "./pages.js";

/**
 * @typedef {object} Sized
 * @property {[string, string][]} files
 * @property {object} task all but its goal
 * @property {Omit<import("../model/play.js").Play, "name">} script
 * @property {number} records in the accepted output
 * @property {string} [answer] that output, if `errand check` is to be measured too
 */

const LINE_BYTES = 100;
const LINES_A_FAULT = 1000;

/** @type {<T>(length: number, make: (index: number) => T) => T[]} */
const list = (length, make) => Array.from({ length }, (_, index) => make(index));

/** @type {(index: number, length: number) => string} */
const words = (index, length) => TEXT.substr((index * 7) % (TEXT.length - length), length);

/** @type {(records: string) => string} code that writes an expression's value as the output */
const writing = (records) => `fs.writeFileSync("out.json", JSON.stringify(${records})); console.log("Written.");`;

/** @type {(bytes: number) => Sized} */
function oneInput(bytes) {
  const lines = list(bytes / LINE_BYTES, (index) => {
    const start = `${index % LINES_A_FAULT ? "INFO" : "FAULT"} event${index} `;
    return `${start}${words(index, LINE_BYTES - start.length - 1)}\n`;
  });
  const records = lines.length / LINES_A_FAULT;
  const code = writing(`fs.readFileSync("events.log", "utf8").split("\\n")
    .filter((line) => line.startsWith("FAULT")).map((line) => ({ id: line.split(" ")[1] }))`);
  const parent = [
    calling("search", { pattern: "FAULT event\\d+" }),
    calling("run_code", { code }, `${records} matches`),
    calling("submit", {}),
  ];
  const task = { inputs: ["events.log"], output: { file: "out.json", checks: [{ grounded: ["id"] }] } };
  return { files: [["events.log", lines.join("")]], task, script: { parent }, records };
}

/** @type {(records: number) => Sized} */
function manyRecords(records) {
  const rows = list(records, (index) => `${index},${words(index, 40)},${index % 997}`);
  const code = writing(`fs.readFileSync("items.csv", "utf8").split("\\n").map((row) => row.split(","))
    .map(([id, name, price]) => ({ id: Number(id), name, price: Number(price) }))`);
  const properties = { id: { type: "integer" }, name: { type: "string" }, price: { type: "number" } };
  const output = {
    file: "out.json",
    schema: { type: "array", items: { type: "object", properties, required: Object.keys(properties) } },
    checks: [{ unique: "id" }],
    store: { table: "items", key: "id" },
  };
  const script = { parent: [calling("run_code", { code }), calling("submit", {})] };
  return { files: [["items.csv", rows.join("\n")]], task: { inputs: ["items.csv"], output }, script, records };
}

/** @type {(records: number, play: string) => Sized} */
function manyFiles(records, play) {
  const files = list(records, (index) => [`notes/${index}.txt`, `note${index} ${words(index, 500)}`]);
  const code = writing(`fs.readdirSync("notes")
    .map((name) => ({ id: fs.readFileSync("notes/" + name, "utf8").split(" ")[0] }))`);
  const script = {
    parent: [calling("delegate", { task: marker(play, 0) }), calling("submit", { path: "w1/out.json" })],
    agent: [calling("run_code", { code }), calling("report", { status: "done", summary: "Read." })],
    agents: 1,
  };
  const task = { inputs: ["notes"], output: { file: "out.json", checks: [{ unique: "id" }] } };
  return { files, task, script, records };
}

/** @type {{ title: string, size: number, make: (size: number, play: string) => Sized }[]} */
export const SIZES = [
  { title: "An input of 5 to 50 MB", size: 50e6, make: oneInput },
  { title: "10,000 to 100,000 records", size: 100_000, make: manyRecords },
  { title: "1,000 to 10,000 files", size: 10_000, make: manyFiles },
];

/** @type {Record<string, (page: import("./pages.js").LargePage) => object>} */
const PAGE_CHECKS = {
  count: ({ selector }) => ({ selector }),
  grounded: ({ fields }) => fields,
  sourced: ({ fields }) => fields,
};

/** @type {(page: import("./pages.js").LargePage, check: string) => Sized} */
function onePage(page, check) {
  const { html, extract, records } = page;
  const code = `const page = fs.readFileSync("page.html", "utf8"); ${writing(extract)}`;
  const task = { inputs: ["page.html"], output: { file: "out.json", checks: [{ [check]: PAGE_CHECKS[check](page) }] } };
  const script = { parent: [calling("run_code", { code }), calling("submit", {})] };
  const answer = JSON.stringify(new Function("page", `return ${extract}`)(html));
  return { files: [["page.html", html]], task, script, records, answer };
}

/** @type {{ title: string, size: number, most: number, make: (size: number) => Sized }[]} `most` is the target, in bytes */
export const PAGES = [
  { name: "page", write: longPage, most: 700e6 },
  { name: "table", write: longTable, most: 1e9 },
].flatMap(({ name, write, most }) =>
  Object.keys(PAGE_CHECKS).map((check) => ({
    title: `An HTML ${name} of 50 MB under \`${check}\``,
    size: 50e6,
    most,
    make: (size) => onePage(write(size), check),
  })),
);
