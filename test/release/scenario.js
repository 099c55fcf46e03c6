// The project that a release's fixture is made from, and the models that play it. The fixture's unfinished runs go on with both.
const call = (name, args = {}) => ({ name, arguments: args });
const write = (path, content) => call("write_file", { path, content });
const page = (...names) => `<ul>${names.map((name) => `<li><b>${name}</b></li>`).join("")}</ul>`;
const names = (...list) => JSON.stringify(list.map((name) => ({ name })));

const SHOP = `
import { appendFileSync } from "node:fs";
import { tool } from "errand";
import { z } from "zod";

export const refund = tool({
  inputSchema: z.object({ usd: z.number() }),
  execute: ({ usd }) => (appendFileSync("ledger", usd + "\\n"), "Paid."),
});`;

const SCRIPT = `
const $ = require("cheerio").load(fs.readFileSync("page.html", "utf8"));
fs.writeFileSync("out.json", JSON.stringify($("b").toArray().map((b) => ({ name: $(b).text() }))));`;

const output = { file: "out.json", checks: [{ count: { selector: "li" } }, { grounded: "name" }] };
const solo = (goal, more) => ({ goal, strategy: "solo", inputs: ["page.html"], output, ...more });

export const KEY = "not-a-key-0123456789";

export function filesFor(url) {
  const price = { input: 2, output: 10 };
  const model = (provider, name, baseUrl) => ({ provider, model: name, baseUrl, apiKeyEnv: "TEST_KEY", price });
  return {
    "errand.yaml": {
      models: {
        messages: model("anthropic", "strong", url),
        responses: model("openai", "cheap", `${url}/v1`),
        chat: model("openai-compatible", "strong", `${url}/v1`),
      },
      parent: { model: "chat" },
      pools: { general: { model: "responses" } },
      tools: { shop: { module: "./shop.ts" } },
      budget: { day: 50 },
    },
    "shop.ts": SHOP,
    "page.html": page("Ash", "Elm"),
    "pages/1.html": page("Fir"),
    "pages/2.html": page("Oak"),
    "pages/3.html": page("Yew"),
    "accepted.yaml": {
      goal: "DELEGATE",
      inputs: ["page.html"],
      memory: "trees",
      output: { ...output, store: { table: "trees", key: "name" } },
    },
    "script.yaml": solo("SCRIPT", { reuse: "trees" }),
    "stopped.yaml": solo("COPY", { limits: { steps: 1 } }),
    "rejected.yaml": solo("MISTAKE", { limits: { repairs: 0 } }),
    "item.yaml": solo("COPY"),
    "waiting.yaml": { goal: "QUESTION", strategy: "solo" },
    "refunds.yaml": { goal: "REFUNDS", strategy: "solo", tools: ["shop"] },
  };
}

const read = [call("read_file", { path: "page.html" })];
const submit = (content) => [write("out.json", content), call("submit")];
const copy = ({ last }) => names(...[...last.matchAll(/<b>(\w+)/g)].map(([, name]) => name));

const PLAYS = {
  WORKER: [read, (request) => [write("out.json", copy(request)), call("report", { status: "done", summary: "Done." })]],
  DELEGATE: [
    [write("memory/notes.md", "Names are in bold.\n"), call("delegate", { task: "WORKER", files: ["page.html"] })],
    [call("submit", { path: "w1/out.json" })],
  ],
  SCRIPT: [[write("x.js", SCRIPT), call("run_code", { path: "x.js" }), call("submit", { script: "x.js" })]],
  COPY: [read, (request) => submit(copy(request))],
  MISTAKE: [submit(names("Ash", "Teak")), submit(names("Ash", "Elm"))],
  QUESTION: [[call("ask", { question: "Which tree?" })], ({ last }) => last],
  REFUNDS: [[call("refund", { usd: 10 }), call("refund", { usd: 20 })], "Both are paid."],
};

/** Each goal names its play. A step is a list of calls or a last word, or a function of the request that gives either. */
export function script(request) {
  const goal = Object.keys(PLAYS).find((name) => request.first.includes(name));
  const step = PLAYS[goal][request.step - 1];
  const reply = typeof step === "function" ? step(request) : step;
  return {
    [Array.isArray(reply) ? "calls" : "text"]: reply,
    signed: request.api === "anthropic",
    usage: { uncachedInput: 1000, cacheRead: 200, output: 100 },
  };
}
