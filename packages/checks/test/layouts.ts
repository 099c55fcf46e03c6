// Made-up jobs, the ways in which pages and files lay them out, and the ways in which an extraction goes wrong.
import { dice } from "../../../test/support/dice.ts";

const LEVELS = ["Junior", "Senior", "Staff", "Lead", "Principal", "Trainee"];
const TRADES = ["Data", "Field", "Sound", "Harbour", "Glass", "Test", "Rail", "Forest"];
const ROLES = ["Engineer", "Analyst", "Planner", "Inspector"];
const CITIES = ["Oslo", "New York", "Zürich", "York", "Porto"];
const FIRMS = ["Acme", "Acme Labs", "Brill & Sons", "Corvid", "Dunmore Works", "Elbe AG"];

export function jobsOf(seed, size = 12) {
  const roll = dice(seed);
  const pick = (list) => list[roll(list.length)];
  const titles = new Set();
  while (titles.size < size) titles.add(`${pick(LEVELS)} ${pick(TRADES)} ${pick(ROLES)}`);
  return [...titles].map((title, at) => ({
    title,
    firm: pick(FIRMS),
    city: pick(CITIES),
    pay: at % 4 === 3 ? null : 30_000 + 1250 * at + 5 * roll(100),
    url: `/jobs/${100 + at}-${title.toLowerCase().replaceAll(" ", "-")}`,
  }));
}

const text = (value) => `${value}`.replaceAll("&", "&amp;");
const money = (pay) => `$${pay.toLocaleString("en-US")}`;
const maybe = (pay, write) => (pay === null ? "" : write(money(pay)));
const each = (jobs, write, between = "\n") => jobs.map(write).join(between);
const groups = (jobs, size) =>
  Array.from({ length: Math.ceil(jobs.length / size) }, (_, at) => jobs.slice(at * size, (at + 1) * size));

export const page = (main, { aside = "" } = {}) => ({
  "page.html": `<!doctype html><html><head><title>Jobs in Oslo</title></head><body>
<nav><ul><li><a href="/">Home</a><li><a href="/about">About our team</a></ul></nav>
<aside><select>${each(CITIES, (city) => `<option>${city}`)}</select>${aside}</aside>
<main>${main}</main><footer><p>© 2025 Acme</p></footer></body></html>`,
});

export const card = ({ title, firm, city, pay, url }, at = 0) => `<li class="job job-${at} ${at % 2 ? "odd" : "even"}">
  ${at % 5 === 1 ? '<span class="badge">New</span>' : ""}<h3><a href="${url}">${title}</a></h3>
  <span class="firm">${text(firm)}</span> <span class="city">${city}</span>${maybe(pay, (sum) => ` <b class="pay">${sum}</b>`)}</li>`;
export const cards = (jobs) => `<ul class="jobs">${each(jobs, card)}</ul>`;

const hero = ({ title, firm, city, pay, url }) =>
  `<article class="hero"><div><h2>${title}</h2><p><em>${text(firm)}</em><i>${city}</i></p></div>${maybe(pay, (sum) => `<strong>${sum}</strong>`)}<a href="${url}">Apply</a></article>`;
const row = ({ title, firm, city, pay, url }) =>
  `<tr><td><a href="${url}">${title}</a><td>${text(firm)}<td>${city}<td>${maybe(pay, String) || "—"}`;
const table = (jobs) => `<table><tr><th>Title<th>Firm<th>City<th>Pay${each(jobs, row)}</table>`;
const csv = (jobs, order = ["title", "firm", "city", "pay", "url"]) =>
  `${order}\n${each(jobs, (job) => `${order.map((name) => job[name] ?? "")}`)}\n`;
const lines = ({ title, firm, city, pay, url }) =>
  `Title: ${title}\nFirm: ${firm}\nCity: ${city}\n${maybe(pay, (sum) => `Pay: ${sum}\n`)}Link: ${url}\n`;

export const LAYOUTS = {
  cards: (jobs) => page(cards(jobs)),
  "a grid": (jobs) => page(each(groups(jobs, 3), (three) => `<div class="row">${each(three, card)}</div>`)),
  sections: (jobs) => page(each(groups(jobs, 5), (five, at) => `<section><h2>Team ${at}</h2>${cards(five)}</section>`)),
  "a table": (jobs) => page(table(jobs)),
  "two rows for each": (jobs) =>
    page(
      `<table>${each(
        jobs,
        ({ title, firm, city, pay, url }) =>
          `<tr><td colspan=3><a href="${url}">${title}</a></tr><tr><td>${text(firm)}<td>${city}<td>${maybe(pay, String)}</tr><tr class=gap></tr>`,
      )}</table>`,
    ),
  "a title in the second row": (jobs) =>
    page(
      `<table>${each(
        jobs,
        ({ title, firm, city, pay, url }) =>
          `<tr class=top><td>${text(firm)}<td>${city}<td>${maybe(pay, String)}</tr><tr><td><a href="${url}">${title}</a></tr>`,
      )}</table>`,
    ),
  "headings and paragraphs": (jobs) =>
    page(
      `<h1>Open roles</h1>${each(
        jobs,
        ({ title, firm, city, pay, url }) =>
          `<h2>${title}</h2><p>${text(firm)} · ${city}</p>${maybe(pay, (sum) => `<p class=pay>From ${sum} a year</p>`)}<a href="${url}">More</a>`,
      )}`,
    ),
  "terms and definitions": (jobs) =>
    page(
      each(
        jobs,
        ({ title, firm, city, pay, url }) =>
          `<div><a href="${url}">${title}</a><dl><dt>Firm<dd>${text(firm)}<dt>City<dd>${city}${maybe(pay, (sum) => `<dt>Pay<dd>${sum}`) || "<dt>Hours<dd>40"}</dl></div>`,
      ),
    ),
  "lines within a cell": (jobs) =>
    page(
      each(
        jobs,
        ({ title, firm, city, pay, url }) =>
          `<p><a href="${url}"><img alt="${title}"></a><a href="${url}">${title.replace(/^\w+/, "<b>$&</b>")}</a><br>${text(firm)}<br>${city}<br>${maybe(pay, String) || "Competitive"}`,
      ),
    ),
  "a list that is there twice": (jobs) =>
    page(`<div class="wide">${cards(jobs)}</div><div class="narrow">${cards(jobs)}</div>`),
  "cards and their JSON-LD": (jobs) =>
    page(`${cards(jobs)}<script type="application/ld+json">${JSON.stringify({ itemListElement: jobs })}</script>`),
  "a program's data": (jobs) => page(`<script>window.state = { user: null, jobs: ${JSON.stringify(jobs)} };</script>`),
  "featured cards above": (jobs) => page(`<section>${each(jobs.slice(0, 2), hero)}</section>${cards(jobs.slice(2))}`),
  "one featured card above": (jobs) => page(`<div><div>${hero(jobs[0])}</div></div>${cards(jobs.slice(1))}`),
  "a featured card among them": (jobs) =>
    page(
      `<ul>${each(jobs, (job, at) => (at === 2 ? `<li class="job featured">${hero(job)}</li>` : card(job, at)))}</ul>`,
    ),
  "a featured card that is listed too": (jobs) => page(`<ul class="top">${card(jobs[4])}</ul>${cards(jobs)}`),
  "adverts and a pager": (jobs) =>
    page(
      `<ul>${each(jobs, (job, at) => card(job, at) + (at === 4 ? '<li class="promo"><h3><a href="/x">Buy a course</a></h3></li>' : ""))}<li><a href="?p=2">Next</a></ul>`,
      { aside: cards([{ title: "Elsewhere Cook", firm: "Inn", city: "Bath", pay: 5, url: "/far" }]) },
    ),
  "two pages": (jobs) => ({
    "1.html": page(cards(jobs.slice(0, 5)))["page.html"],
    "2.html": page(cards(jobs.slice(5)))["page.html"],
  }),
  "two sites": (jobs) => ({
    "a.html": page(table(jobs.slice(0, 5)))["page.html"],
    "b.html": page(cards(jobs.slice(5)))["page.html"],
  }),
  "a page for each": (jobs) =>
    Object.fromEntries(jobs.map((job, at) => [`jobs/${at}.html`, page(hero(job))["page.html"]])),
  "a text for each": (jobs) => ({
    "README.md": "Read these.",
    ...Object.fromEntries(jobs.map((job, at) => [`in/${at}.txt`, lines(job)])),
  }),
  CSV: (jobs) => ({ "jobs.csv": csv(jobs) }),
  "two CSVs in different orders": (jobs) => ({
    "a.csv": csv(jobs.slice(0, 4), ["url", "city", "firm", "title", "pay"]),
    "b.csv": csv(jobs.slice(4)),
  }),
  JSON: (jobs) => ({
    "jobs.json": JSON.stringify({ total: jobs.length, hits: jobs.map((job, id) => ({ id, job })) }, null, 2),
  }),
  JSONL: (jobs) => ({ "jobs.jsonl": each(jobs, (job) => JSON.stringify(job)) }),
  XML: (jobs) => ({
    "feed.xml": `<?xml version="1.0"?><jobs>${each(jobs, ({ title, firm, city, pay, url }) => `<job href="${url}"><name>${title}</name><firm>${text(firm)}</firm><city>${city}</city><pay>${pay ?? ""}</pay></job>`)}</jobs>`,
  }),
  "blocks of text": (jobs) => ({ "jobs.txt": `Open roles, May\n\n${each(jobs, lines)}` }),
  "lines of text": (jobs) => ({
    "jobs.txt": `Roles\n${each(jobs, ({ title, firm, city, pay, url }) => `- ${title} at ${firm} (${city})${maybe(pay, (sum) => `, ${sum}`)}: ${url}`)}`,
  }),
  "a Markdown table": (jobs) => ({
    "jobs.md": `# Jobs\n\n| Title | Firm | City | Pay | Link |\n|---|---|---|---|---|\n${each(jobs, ({ title, firm, city, pay, url }) => `| ${title} | ${firm} | ${city} | ${maybe(pay, String)} | ${url} |`)}`,
  }),
};

const change = (jobs, at, fields) => jobs.with(at, { ...jobs[at], ...fields });
const other = (jobs, field) =>
  jobs.find((job) => !`${jobs[6][field]}`.includes(job[field]) && job[field] !== null)[field];
const shift = (jobs, field, by) =>
  jobs.map((job, at) => ({ ...job, [field]: jobs.at((at + by) % jobs.length)[field] }));

/** Each spoils the seventh record, or more. */
export const MISTAKES = {
  "an invented title": (jobs) => change(jobs, 6, { title: "Chief Kite Flyer" }),
  "a repeated record": (jobs) => [...jobs, jobs[6]],
  "swapped pay": (jobs) => change(change(jobs, 6, { pay: jobs[8].pay }), 8, { pay: jobs[6].pay }),
  "another's link": (jobs) => change(jobs, 6, { url: jobs[5].url }),
  "another's city": (jobs) => change(jobs, 6, { city: other(jobs, "city") }),
  "another's pay for a null": (jobs) => change(jobs, 7, { pay: jobs[8].pay }),
  "links shifted down": (jobs) => shift(jobs, "url", 1),
  "pay shifted up": (jobs) => shift(jobs, "pay", -1),
  "titles shifted": (jobs) => shift(jobs, "title", 1),
  "crossed fields": (jobs) => change(jobs, 6, { firm: jobs[6].city, city: jobs[6].firm }),
  "a title with no end": (jobs) => change(jobs, 6, { title: jobs[6].title.replace(/ \w+$/, "") }),
  "a title with no start": (jobs) => change(jobs, 6, { title: jobs[6].title.replace(/^\w+ /, "") }),
  "a null pay": (jobs) => change(jobs, 6, { pay: null }),
  "a null firm": (jobs) => change(jobs, 6, { firm: null }),
  "half the cities null": (jobs) => jobs.map((job, at) => (at % 2 ? job : { ...job, city: null })),
  "one left out": (jobs) => jobs.toSpliced(6, 1),
  "one with no pay left out": (jobs) => jobs.toSpliced(7, 1),
  "the last left out": (jobs) => jobs.slice(0, -1),
  "only four": (jobs) => jobs.slice(5, 9),
  "a link of the menu": (jobs) => [
    ...jobs,
    { title: "About our team", firm: null, city: null, pay: null, url: "/about" },
  ],
};
