// Prints the elements that repeat in each HTML file, those that hold the most text first.
import fs from "node:fs";
import * as cheerio from "cheerio";

const GROUPS = 3;
const SAMPLE_LENGTH = 1200;
const tidy = (text) => text.replace(/\s+/g, " ").trim();

function selectorOf({ name, attribs }) {
  const [first] = attribs.class?.trim().split(/\s+/) ?? [];
  return attribs.id ? `#${attribs.id}` : first ? `${name}.${first}` : name;
}

for (const file of fs.readdirSync(".").filter((name) => /\.html?$/i.test(name))) {
  const $ = cheerio.load(fs.readFileSync(file, "utf8"));
  $("script, style, svg").remove();
  const groups = [];
  for (const parent of $("body, body *")) {
    const kinds = new Map();
    for (const child of $(parent).children()) {
      const kind = selectorOf({ name: child.name, attribs: { class: child.attribs.class } });
      if (!kinds.has(kind)) kinds.set(kind, []);
      kinds.get(kind).push(child);
    }
    for (const [kind, alike] of kinds) {
      if (alike.length < 3) continue;
      groups.push({ selector: `${selectorOf(parent)} > ${kind}`, alike, weight: tidy($(alike).text()).length });
    }
  }
  for (const { selector, alike } of groups.sort((a, b) => b.weight - a.weight).slice(0, GROUPS)) {
    console.log(`${file}: ${alike.length} of ${selector}\n${tidy($.html(alike[0])).slice(0, SAMPLE_LENGTH)}\n`);
  }
}
