// Two large HTML pages, each at any size, with code that extracts their records.
import { generate } from "../../examples/jobs/generate.js";
import { TEXT } from "../work.js";

/**
 * @typedef {object} LargePage
 * @property {string} html
 * @property {string} selector matches one element for each record
 * @property {string[]} fields
 * @property {number} records
 * @property {string} extract an expression that gives the records of the text `page`
 */

const WORDS = TEXT.match(/[a-z]{3,}/g);

/** @type {(index: number) => string} */
const word = (index) => WORDS[index % WORDS.length];

/** @type {(bytes: number, make: (index: number) => string) => string[]} */
function fill(bytes, make) {
  const parts = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(parts.at(-1))) parts.push(make(parts.length));
  return parts;
}

/** @type {(index: number) => string} */
const card = (index) => `
  <article class="job-card">
    <h3 class="job-title"><a href="/jobs/${index}-${word(index)}">Senior ${word(index)} engineer ${index}</a></h3>
    <p class="meta"><span class="company">${word(index % 89)} Labs</span> &middot; <span>Zürich</span></p>
    <p class="salary">€${40 + (index % 50)},000 – €${95 + (index % 31)},000</p>
    <p class="summary">${Array.from({ length: 30 }, (_, at) => word(index * 7 + at)).join(" ")}</p>
    <ul class="tags"><li>Full-time<li>Hybrid</ul>
  </article>`;

/**
 * Half of the page is cards, and the other half is the scripts and styles of the example's job board.
 * @param {number} bytes
 * @returns {LargePage}
 */
export function longPage(bytes) {
  const code = fill(bytes / 2, (seed) =>
    generate(seed)
      .html.match(/<(script|style)>\n.*?<\/\1>/gs)
      .join("\n"),
  );
  const cards = fill(bytes - Buffer.byteLength(code.join("")), card);
  return {
    html: `<!doctype html><title>Jobs</title>${code.join("")}<main id="results">${cards.join("")}</main>`,
    selector: "#results .job-card",
    fields: ["url", "title", "company", "salary"],
    records: cards.length,
    extract: `Array.from(page.matchAll(/<a href="(.*?)">(.*?)<.*\\n.*"company">(.*?)<.*\\n.*"salary">(.*?)</g),
      ([, url, title, company, salary]) => ({ url, title, company, salary }))`,
  };
}

/**
 * Rows of eight small cells, with no `tbody`.
 * @param {number} bytes
 * @returns {LargePage}
 */
export function longTable(bytes) {
  const rows = fill(bytes, (index) => {
    const cells = [`A${index}`, word(index), `€${index % 997}`, word(index * 3), index % 12, 2000 + (index % 25)];
    return `<tr>${[...cells, word(index * 5), "yes"].map((cell) => `<td>${cell}</td>`).join("")}</tr>\n`;
  });
  return {
    html: `<!doctype html><title>Stock</title><table id="stock">\n${rows.join("")}</table>`,
    selector: "#stock > tbody > tr",
    fields: ["code", "name", "price"],
    records: rows.length,
    extract: `Array.from(page.matchAll(/<tr><td>(.*?)<.td><td>(.*?)<.td><td>€(\\d+)/g),
      ([, code, name, price]) => ({ code, name, price: Number(price) }))`,
  };
}
