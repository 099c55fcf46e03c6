// Makes an invented job board with a real page's mess. Run it to rewrite page.html: node generate.js [SEED]
// `#results .job-card` matches the 20 jobs. `.job-card` alone also matches a promoted copy of one of them.
import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const JOBS = 20;
const PAGE_CHARS = 500_000;

const LEVELS = ["Junior", "Senior", "Staff", "Lead", "Principal"];
const ROLES = [
  "Backend Engineer",
  "Data Analyst",
  "R&D Technician",
  "Product Designer",
  "Site Reliability Engineer",
  "Café Operations Manager",
  "C++ Developer",
  "Trust & Safety Specialist",
];
const NAMES = ["Brindlewick", "Quörvane", "Tessélune", "Ombrelith", "Fernquill", "Zéphyrlode", "Mossgale", "Velmarrow"];
const TRADES = ["Labs", "Freight & Storage", "Robotics", "Analytics", "Tools & Dies", "Société Coopérative"];
const PLACES = ["Zürich", "São Paulo", "Montréal, QC", "Kraków", "Remote (UK & Ireland)", "Austin, TX", "Remote"];
const TAGS = ["Full-time", "Contract", "Hybrid", "Visa support", "Equity", "R&D", "Four-day week", "On-call"];
const WORDS = "board panel badge filter drawer banner toast modal pager chip rail tile".split(" ");
const ENTITIES = { "&": "&amp;", é: "&eacute;", ö: "&#246;", ã: "&#xE3;", "€": "&euro;", "–": "&ndash;" };

/**
 * The same seed gives the same page.
 * @param {number} seed
 * @returns {{ html: string, jobs: { title: string, company: string, location: string, salary: string | null,
 *   tags: string[], url: string }[] }} `jobs` is what a reader sees: entities decoded, whitespace collapsed
 */
export function generate(seed) {
  const dice = diceFrom(seed);
  const titles = dice.shuffle(LEVELS.flatMap((level) => ROLES.map((role) => `${level} ${role}`)));
  const jobs = titles.slice(0, JOBS).map((title, index) => inventJob(dice, title, 1000 + index));
  const expired = titles.slice(JOBS).map((title, index) => inventJob(dice, title, 2000 + index));
  const body = `${content(dice, jobs, expired)}
<script>window.recentlyExpired = ${JSON.stringify(expired)};</script>
<script type="text/template" id="card-template">${card(dice, dice.pick(expired))}</script>`;
  const bulk = (share, line) => repeatTo((PAGE_CHARS - body.length) * share, line);
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>Open roles &ndash; Larkspindle Jobs</title>
<link rel="canonical" href="https://jobs.larkspindle.example/search">
<style>
${bulk(0.3, () => styleRule(dice))}</style>
<script>
${bulk(0.3, () => scriptLine(dice))}</script>
</head>
<body>
${body}
<script>
${bulk(0.4, () => scriptLine(dice))}</script>
</body>
</html>
`;
  return { html, jobs };
}

/** A linear congruential generator, of which only the high bits count. */
function diceFrom(seed) {
  let state = seed >>> 0;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const shuffle = (items) => {
    const left = [...items];
    return items.map(() => left.splice(below(left.length), 1)[0]);
  };
  return { below, shuffle, pick: (items) => items[below(items.length)] };
}

function inventJob(dice, title, serial) {
  const [currency, low] = [dice.pick(["$", "€", "£"]), 45 + 5 * dice.below(20)];
  const slug = title.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/\W+/g, "-");
  return {
    title,
    company: `${dice.pick(NAMES)} ${dice.pick(TRADES)}`,
    location: dice.pick(PLACES),
    salary: serial % 4 === 2 ? null : `${currency}${low},000 – ${currency}${low + 10 + 5 * dice.below(6)},000`,
    tags: dice.shuffle(TAGS).slice(0, 1 + dice.below(3)),
    url: `/jobs/${serial}${dice.below(10)}-${slug}${dice.pick(["", "", "?src=list&page=1"])}`,
  };
}

function escapeHtml(text) {
  return Array.from(text, (character) => ENTITIES[character] ?? character).join("");
}

/** Text as a template engine leaves it. */
function untidy(dice, text) {
  const spaced = escapeHtml(text).replace(/ /g, () => dice.pick([" ", " ", " ", " ", "  ", "&nbsp;", "\n        "]));
  return dice.pick(["", " ", "\n\t"]) + spaced + dice.pick(["", " ", "\n    "]);
}

function card(dice, job, promoted = false) {
  const link = escapeHtml(promoted ? `${job.url.split("?")[0]}?src=promoted` : job.url);
  return `
  <article class="job-card${promoted ? " job-card--promoted" : ""}">
    <h3 class="job-title"><a href="${link}">${untidy(dice, job.title)}</a></h3>
    ${dice.pick(["", "", '<span class="badge">New</span>'])}
    <p class="meta"><span class="company">${untidy(dice, job.company)}</span> &middot;
      <span class="location">${untidy(dice, job.location)}</span></p>
    ${job.salary ? `<p class="salary">${untidy(dice, job.salary)}</p>` : "<!-- salary withheld -->"}
    <ul class="tags">${job.tags.map((tag) => `<li>${untidy(dice, tag)}`).join("")}</ul>
    <a class="save" href="/account/saved?add=${dice.below(1e6)}">Save</a>
  </article>`;
}

function content(dice, jobs, expired) {
  const searches = (from, to) =>
    expired
      .slice(from, to)
      .map(({ title, location }, index) => [`/jobs/search-${from + index}`, escapeHtml(`${title} in ${location}`)])
      .map(([href, text]) => `\n  <a class="job-link" href="${href}">${text}</a>`)
      .join("");
  return `<nav><a href="/">Larkspindle Jobs</a> Trending:${searches(0, 6)}
</nav>
<main>
<aside><h2>Promoted</h2>${card(dice, dice.pick(jobs), true)}
</aside>
<section id="results"><h1>Open roles</h1>${jobs.map((job) => card(dice, job)).join("")}
</section>
</main>
<footer><h2>Popular searches</h2>${searches(6, 20)}
  <a href="https://employers.larkspindle.example/post">Post a job</a>
</footer>`;
}

function styleRule(dice) {
  const selector = `.${dice.pick(WORDS)}-${dice.below(1e4)} ${dice.pick([".job-card", ".job-title", "a:hover", "> li"])}`;
  return `${selector}{margin:${dice.below(32)}px;color:#${(0x100000 + dice.below(0xefffff)).toString(16)}}`;
}

function scriptLine(dice) {
  const name = `${dice.pick(WORDS)}${dice.below(1e5)}`;
  return dice.pick([
    `function ${name}(e,t){return e&&e.length>${dice.below(99)}?t(e.slice(1)):null}`,
    `var ${name}={endpoint:"https://metrics.larkspindle.example/v${dice.below(9)}",sample:0.${dice.below(99)}};`,
    `var ${name}={"title":"${dice.pick(ROLES)}","company":"Sample Employer","url":"/jobs/preview"};`,
    `var ${name}='<article class="job-card"><h3 class="job-title">Loading</h3></article>';`,
  ]);
}

function repeatTo(length, line) {
  let text = "";
  while (text.length < length) text += `${line()}\n`;
  return text;
}

const [, program = ""] = process.argv;
if (existsSync(program) && realpathSync(program) === fileURLToPath(import.meta.url)) {
  writeFileSync(new URL("page.html", import.meta.url), generate(Number(process.argv[2] ?? 1)).html);
}
