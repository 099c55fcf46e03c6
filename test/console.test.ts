import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { flawsOf, launchBrowser, openPage, startConsole } from "./support/browser.ts";
import { lacks } from "./support/deploy/programs.ts";
import { BOOK, provider, reader } from "./support/long-run.ts";
import { ANSWER, ANSWER_TASK, call, gate, KEY, start, steps, useHome } from "./support/project.ts";

const { home, project } = useHome();
const options = { cwd: dirname(home), env: { ERRAND_HOME: home, TEST_KEY: KEY } };

let served: Awaited<ReturnType<typeof startConsole>>;
beforeAll(async () => {
  served = await startConsole(options);
});
afterAll(async () => expect(await served.stop()).toMatchObject({ code: 0 }));

/** `fetch` would not send a Host of the caller's choosing. */
async function answerTo(url, { method = "GET", ...headers } = {}) {
  const [response] = await once(request(url, { method, headers }).end(), "response");
  return response.resume();
}

test("it answers only with the token, to a local name, and from its own origin", async () => {
  const { origin, search, hostname, port } = new URL(served.url);
  const statusOf = async (...asked) => (await answerTo(...asked)).statusCode;
  for (const path of ["/", "/console.js", "/api/runs"]) {
    expect(await statusOf(origin + path + search)).toBe(200);
    expect(await statusOf(origin + path)).toBe(401);
    expect(await statusOf(`${origin}${path}${search}0`)).toBe(401);
    expect(await statusOf(origin + path + search, { host: `rebound.example:${port}` })).toBe(403);
  }
  const cancel = `${origin}/api/runs/none/cancel${search}`;
  expect(await statusOf(cancel, { method: "POST", origin: "http://127.0.0.1:1" })).toBe(403);
  expect(await statusOf(cancel, { method: "POST", origin: "null" })).toBe(403);
  expect(await statusOf(cancel, { method: "POST", origin })).toBe(400);

  expect(hostname).toBe("127.0.0.1");
  const { headers } = await answerTo(served.url);
  expect(headers).toMatchObject({ "referrer-policy": "no-referrer", "cache-control": "no-store" });
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
  expect(await start(["console", "--port", port], options).done).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Choose another --port"),
  });
});

describe.skipIf(lacks("chromium"))("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  async function visit(route = "/", url = served.url) {
    const page = await openPage(browser, `${url}#${route}`);
    const follow = (name) => page.getByRole("link", { name }).first().click();
    return {
      page,
      follow,
      see: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
      row: (text) => page.getByRole("row").filter({ hasText: text }),
      press: (name) => page.getByRole("button", { name, exact: true }).first().click(),
    };
  }

  test("it follows a run through a lost connection, shows what was sent, and leaves markup inert", async () => {
    const markup = (where) => `<img src=x onerror=alert(1) data-from=${where}>`;
    const [file, html] = [`${markup("file")}.html`, `<script>alert(2)</script>${markup("page")}`];
    const output = JSON.stringify([{ [markup("column")]: markup("cell") }]);
    const held = gate();
    const { run, sent, errand } = await project({
      task: { name: "listing", inputs: { [file]: "page.html" }, output: { file: "out.json" } },
      files: { "page.html": html },
      script: steps({
        strong: [
          { text: markup("reply"), calls: [call("delegate", { task: "Look at the page." })] },
          [call("write_file", { path: "out.json", content: output }), call("submit")],
        ],
        cheap: [() => held.pass().then(() => [call("report", { status: "done", summary: "Seen it." })])],
      }),
    });
    const { page, see, row, follow } = await visit();
    const check = async (text) => {
      await see(text);
      expect(await page.locator("body :is(img, script, iframe)").count()).toBe(0);
      expect(await flawsOf(page)).toEqual([]);
    };
    await see("No runs yet");
    const running = run("--label", `note=${markup("label")}`);
    await held.reached;
    await row("listing").getByText("$0.0030").waitFor();
    await check(`note=${markup("label")}`);

    await follow(/^listing/);
    await row("w1")
      .getByRole("img", { name: /^Model call/ })
      .waitFor();
    expect(await page.locator(".ledger").innerText()).toMatch(
      /Spent\s+\$0.0030\s+Unconfirmed\s+\$0.00\s+Reserved\s+\$0.0\d*[1-9]/,
    );
    await page.context().setOffline(true);
    await see("Connection lost");
    held.open();
    const { id } = (await running).json;
    await page.context().setOffline(false);
    await page.getByRole("alert").waitFor({ state: "detached" });
    await see("$0.0063");
    await check("reported done: Seen it.");

    await follow("Transcripts");
    await check(markup("reply"));
    await follow("Step 2");
    await check("matching the hash in the journal");
    expect(JSON.parse(await page.getByLabel("The request's body").textContent())).toEqual(sent("strong")[1].body);
    const added = (await page.getByRole("insertion").allTextContents()).join("");
    expect([added.includes("Seen it."), added.includes("Do it.")]).toEqual([true, false]);

    await follow("Output");
    await page.getByRole("columnheader", { name: markup("column") }).waitFor();
    await check(markup("cell"));
    const [download] = await Promise.all([page.waitForEvent("download"), follow("Download")]);
    expect(readFileSync(await download.path(), "utf8")).toBe(output);
    await follow("Files");
    await follow(file);
    await check(html);

    await follow("Events");
    await see("The journal");
    const address = await row("reported done")
      .getByRole("link", { name: /^Event/ })
      .getAttribute("href");
    const elsewhere = await visit(address.slice(1));
    await elsewhere.see('"type": "agent.reported"');
    await errand("rm", id);
    await elsewhere.see(`There is no run ${id}`);
    await follow("Runs");
    await see("No runs yet");
  });

  test("a call is approved, one denied and a question answered, from the inbox and by keyboard", async () => {
    const { run, sent } = await project({
      task: { name: "support", tools: ["shop"] },
      config: { tools: { shop: { module: "./shop.ts" } } },
      files: {
        "shop.ts": `import { tool } from "errand";
          export const refund = tool({ inputSchema: { type: "object" }, execute: ({ usd }) => "Paid " + usd });`,
      },
      script: steps({
        strong: [
          [
            call("refund", { usd: 80 }),
            call("refund", { usd: 900, to: "a\u202Eb" }),
            call("ask", { question: "More?" }),
          ],
          { text: "Bye." },
        ],
      }),
    });
    const { id } = (await run()).json;
    const { page, see, follow, press } = await visit();
    await follow("Inbox 1");
    await see('"usd": 80');
    expect(await flawsOf(page)).toEqual([]);
    await page.getByLabel("Reason").focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");

    await see('"to": "a\\u202eb"');
    await page.getByLabel("Reason").fill("Too much");
    await press("Deny");
    await page.getByLabel("Your answer").fill("No, thanks");
    await page.keyboard.press("Enter");
    await see("Nothing needs you");

    await page.goto(`${served.url}#/runs/${id}/output`);
    await see("Bye.");
    expect(sent("strong")[1].results).toEqual(["Paid 80", expect.stringMatching(/denied.*Too much/), "No, thanks"]);
  });

  test("a stopped run says why, is resumed with a higher limit on a new stack, and is cancelled", async () => {
    const held = gate();
    const { run, errand, server } = await project({
      task: { name: "dear", limits: { usd: 0.01 } },
      script: steps({ strong: [() => held.pass()] }),
    });
    const { id, detail } = (await run()).json;
    const { page, see, press } = await visit(`/runs/${id}`);
    await see("Stopped: it reached its spending limit");
    await see(detail);
    expect(await flawsOf(page)).toEqual([]);

    await errand("down");
    await see("The bus cannot be reached");
    expect((await errand("show", id, "--json")).json.status).toBe("stopped");
    await page.getByRole("alert").waitFor({ state: "detached" });
    await page.getByLabel("New limit in USD").fill("5000");
    await press("Resume");
    await page
      .getByRole("alert")
      .getByText(/budget\.run/)
      .waitFor();
    expect(server.requests).toEqual([]);

    await page.getByLabel("New limit in USD").fill("2.5");
    await press("Resume");
    await held.reached;
    await see("of at most $2.50");
    await press("Cancel run");
    await press("Yes, cancel it");
    await see(/^\s*\+\$0\.\d+ unconfirmed/);
    expect((await errand("show", id, "--json")).json.status).toBe("cancelled");
  });

  test("a batch is one row that opens, and spend counts failures and keeps replays apart", async () => {
    const { run, errand } = await project({
      task: { name: "pages", ...ANSWER_TASK, limits: { repairs: 0 } },
      files: { "in/a.txt": "a", "in/b.txt": "b", "in/c.txt": "is too long" },
      script: steps({ strong: [({ first }) => (first.includes("11 bytes") ? [call("submit")] : ANSWER)] }),
    });
    await errand("run", ".", "--each", "page.txt=in/*.txt");
    await run("--record", "played.json", "--label", "kind=single");
    await run("--replay", "played.json");

    const { page, row, follow, see } = await visit();
    await page.getByLabel("Task").selectOption("pages");
    await row("support").waitFor({ state: "detached" });
    expect(await row("pages").allInnerTexts()).toEqual([
      expect.stringMatching(/\$0.0030 replayed/),
      expect.stringMatching(/kind=single.*\$0.0030$/s),
      expect.stringMatching(/batch of 3.*2 accepted.*1 rejected.*\$0.0090/s),
    ]);
    await page.getByLabel("Search").fill("SINGLE");
    await row("batch of 3").waitFor({ state: "detached" });
    expect(await row("pages").count()).toBe(1);
    await page.getByLabel("Search").fill("");
    await follow(/batch of 3/);
    await row("rejected")
      .getByRole("link", { name: /^pages/ })
      .click();
    await see("Rejected: its repairs ran out");

    await follow("Spend");
    const share = (table) => page.getByLabel(table).getByRole("row", { name: "pages" }).innerText();
    expect((await share("Spend by task")).split("\t")).toEqual(["pages", "4", "3", "$0.0120", "$0.0040"]);
    expect(await share("Replayed cost by task")).toMatch(/\$0.0030 replayed\s+\$0.0030 replayed/);
    expect(await flawsOf(page)).toEqual([]);
  });

  test("a batch that its budget stopped counts every item, and says how to go on", async () => {
    const { errand } = await project({ task: { name: "short" }, files: { "in/a": "a", "in/b": "b", "in/c": "c" } });
    await errand("run", ".", "--each", "page.txt=in/*", "--budget", "0.001", "--concurrency", "1");
    const { page, row, follow, see } = await visit("/?task=short");
    const command = /errand resume batch-\w+ --budget 1/;
    expect(await row(command).innerText()).toMatch(/batch of 3.*1 stopped.*2 not started.*the budget ran out/s);
    await follow(/batch of 3/);
    await see("0 of 3 items done");
    await follow(/^short/);
    await see("It goes on when its batch is resumed");
    expect(await page.getByRole("button", { name: "Resume" }).count()).toBe(0);
    await follow("its batch is resumed");
    await see("2 not started");
    await see(command);
    expect(await flawsOf(page)).toEqual([]);
  });

  test("on a remote bus too, it marks a cut and shows changes as a diff", async () => {
    const edit = call("edit_file", { path: "src/a.js", old: "floor", new: "round" });
    const { run } = await project({
      task: {
        inputs: ["book.txt", "src"],
        output: { changes: ["src/**"] },
        context: { policy: "mask", options: { keep: 1 } },
      },
      files: { "book.txt": BOOK, "src/a.js": "floor\n" },
      models: { strong: { contextWindow: 12_000, maxOutputTokens: 1000 } },
      script: provider(reader(9, { last: [edit, call("submit")] })),
    });
    const { id, agents } = (await run()).json;
    const { cuts } = agents[0].context;
    expect(cuts).toBeGreaterThan(0);

    const { port } = JSON.parse(readFileSync(join(home, "stack/nats.json"), "utf8"));
    const env = { ERRAND_URL: `nats://127.0.0.1:${port}`, ERRAND_CREDS: join(home, "stack/client.nk") };
    const remote = await startConsole({ cwd: options.cwd, env });
    try {
      const { page, follow } = await visit(`/runs/${id}`, remote.url);
      await page.getByRole("figure", { name: `in 10 steps, with ${cuts} cut` }).waitFor();
      await follow("Output");
      expect(await page.getByRole("deletion").innerText()).toBe("-floor\n");
      expect(await page.getByRole("insertion").innerText()).toBe("+round\n");
    } finally {
      await remote.stop();
    }
  });
});
