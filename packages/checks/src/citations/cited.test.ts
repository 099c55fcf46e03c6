import { expect, test } from "vitest";
import { problems, review, toolCalls } from "../../test/support.ts";

const inputs = {
  "docs/report-2026.md": `Sales rose by 12.5% to $4.2 million in 2026. The firm's "best year" had 1,250 orders,
of which 40 came back. Dr. Example opened at 09:30 on 2026-03-05. It fell to −4 °C. Use a*b*c <here>.`,
  "page.html": "<p>The <b>north</b> site has 7 staff &amp; 3 vans.</p>",
  "sites.csv": "site,staff\nsouth,19\n",
};
const NOTES = `

[^1]: docs/report-2026.md: "Sales rose by 12.5% to $4.2 million in 2026"
[^2]: page.html: "north site has 7 staff & 3 vans"
`;
const task = (more = {}, min = 1) => ({ file: "brief.md", inputs, checks: [{ kind: "cited", min }], ...more });
const like = (pattern) => [expect.stringMatching(pattern)];

test.each([
  "Sales rose 12.5%.[^1] The site has 7 staff.[^2]",
  "Sales rose 12.5% [^1]. There are 3 vans. [^2] That is all.",
  "Sales were $4.2m, with 7 staff.[^1][^2]",
  "In 2026 Dr. Example of Acme Inc. saw approx. $4.2 million, e.g. in the U.S. Midwest.[^1]",
  'It had **7**\nstaff (and "3 vans.")[^2]',
  "# Brief for 2031\n\n## 2.1 Sales of $4.2 million\n\n9. Sales rose.[^1]\n10. Q3 and A-17 follow, see Table 8.",
  "**5. Staff**\n\nIt has (1) 7 staff and (2) vans.[^2]",
  "| # | Site | Staff in 2031 | Source |\n|-|-|-|-|\n| 1 | north | 7 | [^2] |",
  "Run `top -n 99 [^x]`, as report-2026.md and https://example.com/99 say.[^1]\n\n```\n99 [^9]\n```\n<!-- 99 -->",
  'It is "booming": “Sales rose by 12.5%,” it says.[^1]',
  "> 員工有7人。[^2]銷售增長12.5%。[^1]",
])("a true brief passes: %j", async (text) => {
  expect(await problems(text + NOTES, task())).toEqual([]);
});

test.each([
  "report-2026.md: “1,250 orders, of which\n    40 came back”",
  '`docs/report-2026.md`, p. 3: "1,250 orders,\nof which 40 came back".',
  'report-2026.md: "The firm\'s "best year" had 1,250 orders", "40 came back"',
  'page.html: "7 staff"; report-2026.md: "1,250 orders" and "40 came back"',
  'report-2026.md: "1,250 orders, of which 40" "Use a*b*c <here>"',
  'report-2026.md: *"\\"best year\\" had 1,250 orders, of which 40"*; sites.csv: "south,19"',
])("a footnote may be written %j", async (note) => {
  expect(await problems(`Of 1250 orders, 40 came back.[^Note]\r\n\r\n[^note]: ${note}`, task())).toEqual([]);
});

test.each([
  ["Sales rose 15%.[^1]", /line 1: 15% is in no quote.*"Sales rose 15%\.\[\^1\]"/],
  ["Sales rose 12%.[^1]", /12% is in no quote/],
  ["Sales changed by -12.5%.[^1]", /-12.5% is in no quote/],
  ["Sales were $4.2 billion.[^1]", /\$4.2 billion is in no quote/],
  ["Sales were €4.2 million.[^1]", /€4.2 million is in no quote/],
  ["It has 7 staff.[^1] It has vans.[^2]", /7 is in no quote.*\[\^2\] has that figure/],
  ["It has 7 staff. It has vans.[^2]", /7 is in no quote/],
  ["It has vans.[^2] 7 staff work there.", /7 is in no quote/],
  ["- It has 7 staff\n- It has vans[^2]", /7 is in no quote/],
  ["# Sales up 99%\n\nSales rose.[^1]", /99% is in no quote/],
  ["| a | b |\n|-|-|\n| 7[^1] | 3[^2] |", /line 3: 7 is in no quote/],
  ["Sales rose `99%`.[^1]", /99% is in no quote/],
  ["Sales were USD99.[^1]", /99 is in no quote/],
  ["Sales rose.[^1]\n\n<p>By 99%</p>", /99% is in no quote/],
  ["Sales rose 99%.[^3]", /\[\^3\] has no footnote/],
  ['It says "sales will never fall".[^1]', /line 1: "sales will never fall" is not in docs/],
  ["Sales rose.", /has 0 citations, but needs at least 1/],
])("a wrong sentence is refused: %j", async (text, pattern) => {
  expect((await problems(text + NOTES, task()))[0]).toMatch(pattern);
});

test.each([
  ['report-2026.md: "Sales grew by 12.5% to $4.2 million"', /nearest text is "Sales rose by 12.5%/],
  ['report-2026.md: "Sales rose by 12"', /is not in report-2026.md/],
  ['report-2026.md: "Sales rose … in 2026"', /Leave no words out/],
  ['report-2026.md: "7 staff"', /the quote is in page.html, not in report-2026.md/],
  ['brief.md: "It is so"', /"brief.md" is not an input/],
  ['page.html: "7 staff", "9 vans"', /"9 vans" is not in page.html/],
  ['page.html: "7 staff", which is 99% of all', /must be a source and a quote/],
  ['page.html: ""', /must be a source and a quote/],
  ["page.html", /must be a source and a quote/],
  ['page.html: "7 staff"\n[^1]: page.html: "3 vans"', /has two footnotes/],
])("a wrong footnote is refused: %j", async (note, pattern) => {
  expect(await problems(`It is so.[^1]\n\n[^1]: ${note}`, task())).toEqual(like(pattern));
});

test("a date or a time must be quoted whole", async () => {
  const note = '[^1]\n\n[^1]: report-2026.md: "opened at 09:30 on 2026-03-05"';
  expect(await problems(`It opened on 5 March 2026 at 09:30.${note}`, task())).toEqual([]);
  expect(await problems(`It opened on 2026-05-03.${note}`, task())).toEqual(like(/2026-05-03 is in no quote/));
});

test("`min` counts neither a footnote that nothing cites nor one that repeats another", async () => {
  const text = `Vans.[^2][^2][^3]${NOTES}[^3]: page.html: "north site has 7 staff & 3 vans"`;
  expect(await problems(text, task({}, 2))).toEqual(like(/has 1 citation, but needs at least 2/));
});

test("a tool's result is a source, unless it repeats what an agent wrote", async () => {
  const tools = toolCalls(
    ["order", { id: 1017 }, '{"id":1017,"note":"Order 1017 left \\"on time\\"","kg":4}'],
    ["save", { text: "Sales rose by 99%" }, undefined],
    ["notes", {}, "Saved: Sales rose by 99%"],
  );
  const cite = (note) => problems(`It is so.[^1]\n\n[^1]: ${note}`, task({ tools }));
  expect(await cite('order: "Order 1017 left "on time"", ""kg":4"')).toEqual([]);
  expect(await cite('notes: "rose by 99%"')).toEqual(like(/repeats what an agent passed/));
  expect(await cite('notes: "Saved: Sales rose by 99%"')).toEqual(like(/repeats what an agent passed/));
  expect(await cite('save: "Sales rose by 99%"')).toEqual(like(/nor a tool that has returned a result/));
});

test("`cited` on records is a fault of the task", async () => {
  expect(await review(task({ file: "out.json" }))).toMatchObject([{ message: like(/is for Markdown/)[0] }]);
});
