// Job boards in three layouts, and a scripted model that writes a script for whichever it is shown.
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { generate } from "../../examples/jobs/generate.js";
import { calling, marker, playName } from "../model/play.js";

/**
 * The classes that each layout gives to a card's parts. The first two differ only in the salary, which may be null, so
 * the one's script passes every check of the task on the other's page, and is wrong.
 */
export const LAYOUTS = [
  { company: "company", salary: "salary", tags: "tags" },
  { company: "company", salary: "pay", tags: "tags" },
  { company: "employer", salary: "wage", tags: "chips" },
];

const example = (name) => readFileSync(new URL(`../../examples/jobs/${name}`, import.meta.url), "utf8");

/**
 * @param {number} seed
 * @param {{ layout?: (typeof LAYOUTS)[number], isSmall?: boolean }} [look] a small page lacks the scripts and styles
 * @returns {ReturnType<typeof generate>}
 */
export function board(seed, { layout = LAYOUTS[0], isSmall = false } = {}) {
  const { html, jobs } = generate(seed);
  const sized = isSmall ? html.replaceAll(/<(script|style)>\n.*?<\/\1>/gs, "") : html;
  return { html: sized.replaceAll(/class="(company|salary|tags)"/g, (_, part) => `class="${layout[part]}"`), jobs };
}

/** @type {(layout: (typeof LAYOUTS)[number]) => string} */
export const scriptFor = ({ company, salary, tags }) => `
const $ = require("cheerio").load(fs.readFileSync("page.html", "utf8"));
const text = (node) => $(node).text().replace(/\\s+/g, " ").trim();
const jobs = $("#results .job-card").toArray().map((card) => ({
  title: text($(card).find("h3 a")),
  company: text($(card).find(".${company}")),
  location: text($(card).find(".location")),
  salary: text($(card).find(".${salary}")) || null,
  tags: $(card).find(".${tags} li").toArray().map(text),
  url: $(card).find("h3 a").attr("href"),
}));
fs.writeFileSync("jobs.json", JSON.stringify(jobs));`;

/**
 * Writes the task of examples/jobs, with `reuse` and without its store and skills.
 * @param {import("../contenders/stack.js").Stack} stack
 * @returns {import("../model/play.js").Play}
 */
export function stageBoards(stack) {
  const name = playName();
  const { store: _, ...output } = parse(example("task.yaml")).output;
  for (const file of ["check.js", "jobs.schema.json"]) stack.write(file, example(file));
  stack.write("task.yaml", JSON.stringify({ goal: marker(name, "parent"), strategy: "solo", reuse: name, output }));
  const scripts = LAYOUTS.map((layout) => [`class="${layout.salary}"`, scriptFor(layout)]);
  const code = `const page = fs.readFileSync("page.html", "utf8");
    fs.writeFileSync("extract.js", ${JSON.stringify(scripts)}.find(([sign]) => page.includes(sign))[1]);`;
  const parent = [
    calling("run_code", { code }),
    calling("run_code", { path: "extract.js" }),
    calling("submit", { script: "extract.js" }),
  ];
  return { name, parent };
}
