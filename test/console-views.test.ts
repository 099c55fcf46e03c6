import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { flawsOf, holdRequests, useConsole } from "./support/browser.ts";
import { lacks } from "./support/deploy/programs.ts";
import { colouredPdf, cornersOf, picture } from "./support/pictures.ts";
import { ANSWER, ANSWER_TASK, call, steps, useHome } from "./support/project.ts";
import { SHOP, waitingRefunds } from "./support/refunds.ts";

const { home, project } = useHome();

describe.skipIf(lacks("chromium"))("in Chromium", () => {
  const { visit } = useConsole(home);

  test("spend by model counts a run only under the models that it called", async () => {
    const { run } = await project({
      task: { ...ANSWER_TASK, strategy: "cascade" },
      script: steps({ cheap: [ANSWER] }),
    });
    await run();
    const { page, see } = await visit("/spend");
    await see("By model");
    expect(await page.getByLabel("Spend by model").getByRole("rowheader").allInnerTexts()).toEqual([
      expect.stringContaining("cheap"),
    ]);
  });

  test("a transcript has a call, its approval and its result in that order", async () => {
    const { id, inbox, errand, paid } = await waitingRefunds(project, 80);
    await errand("approve", inbox[0].id);
    await paid();
    const { page, see } = await visit(`/runs/${id}/agents/w1`);
    await see("Refunded 80");
    expect((await page.locator(".step").first().locator(".passage").allInnerTexts()).slice(-4)).toEqual(
      [/^Call\s+refund/, /needs approval/, /@.* approved/, /^Result\s+Refunded 80/].map((words) =>
        expect.stringMatching(words),
      ),
    );
  });

  test("a filtered batch keeps its own figures, and says how many of its runs match, and takes a higher limit", async () => {
    const { errand } = await project({
      task: { name: "pages", ...ANSWER_TASK, limits: { steps: 1 } },
      files: { "in/a.txt": "a", "in/b.txt": "b", "in/c.txt": "is too long" },
      script: steps({ strong: [({ first }) => (first.includes("11 bytes") ? [call("list_files")] : ANSWER), ANSWER] }),
    });
    await errand("run", ".", "--each", "page.txt=in/*.txt");
    const { page, see, press } = await visit("/?status=stopped");
    expect(await page.getByRole("row", { name: "pages" }).innerText()).toMatch(
      /batch of 3.*1 of 3 runs match, costing \$0\.0030.*2 accepted.*1 stopped.*\$0\.0090/s,
    );
    expect(await flawsOf(page)).toEqual([]);
    await page.getByRole("link", { name: "batch of 3" }).click();
    await page.getByLabel("New limit of steps").fill("2");
    await press("Resume");
    await see("3 of 3 items done");
  });

  test("a number of 20 digits is shown as the model wrote it, wherever its call is", async () => {
    const ID = "12345678901234567891";
    const { run, events } = await project({
      task: { tools: ["shop"] },
      config: { tools: { shop: { module: "./shop.ts" } } },
      files: { "shop.ts": SHOP },
      models: { strong: { provider: "anthropic" } },
      script: steps({ strong: [[call("refund", `{"usd":5,"order":${ID},"of":[-${ID}]}`)], { text: "Bye." }] }),
    });
    const { id } = (await run()).json;
    const { page, see, press } = await visit("/inbox");
    const open = (path) => page.goto(page.url().replace(/#.*/, `#/runs/${id}${path}`));
    await see(`"order": ${ID}`);
    await open("/agents/parent");
    await see(`"order": ${ID}`, page.getByRole("article"));
    await press("Approve");
    await see("Bye.");
    expect(await page.locator(".arguments dd").allInnerTexts()).toEqual(["5", ID, `[-${ID}]`]);
    await open("/agents/parent/steps/2");
    await see(`order: ${ID}`);
    await press("Hide what is decided");
    await open(`/events/${(await events(id)).findIndex(({ type }) => type === "person.asked") + 1}`);
    await see(`"order":${ID}`);
    await see(`"order": ${ID}`);
  });

  test("images, pages and what a model was shown are drawn, and any file downloads unchanged and runs nothing", async () => {
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>';
    const files = {
      "two.pdf": colouredPdf("red", "green"),
      "scan.tiff": picture({ format: "TIFF" }),
      "logo.svg": svg,
      "fake.png": Buffer.from("<script>alert(1)</script>\0\xff", "latin1"),
    };
    const { run, sent } = await project({
      task: { ...ANSWER_TASK, inputs: Object.keys(files) },
      files,
      models: { strong: { vision: true } },
      script: steps({ strong: [[call("view", { path: "two.pdf", page: 2 })], ANSWER] }),
    });
    const { id } = (await run()).json;
    const { page, see } = await visit(`/runs/${id}/agents/parent`);
    const follow = (name) => page.getByRole("link", { name, exact: true }).first().click();
    const drawn = async (name) =>
      (
        await page.request.get(
          await page.getByRole("img", { name }).evaluate((img) => img.decode().then(() => img.src)),
        )
      ).body();

    expect(await drawn(/^What the model was shown/)).toEqual(sent("strong")[1].images[0].bytes);
    await follow("Step 2");
    await see("Images in this request");
    expect(await page.getByRole("main").innerText()).toContain("base64,[an image of 1176 × 1568 pixels]");
    expect(await flawsOf(page)).toEqual([]);

    const shows = {
      "two.pdf": async () => {
        await follow("Next");
        expect(cornersOf(await drawn("Page 2"))).toEqual(["green", "green"]);
        expect(await page.locator("pre").innerText()).toBe("[Page 2]\nPage 2 is green");
        expect(await flawsOf(page)).toEqual([]);
      },
      "scan.tiff": async () => expect(cornersOf(await drawn("The image"))).toEqual(["red", "blue"]),
      "logo.svg": () => see(svg),
      "fake.png": () => see("This file is not text."),
    };
    for (const [path, isShown] of Object.entries(shows)) {
      await follow("Files");
      await follow(path);
      await isShown();
      const [download] = await Promise.all([page.waitForEvent("download"), follow("Download")]);
      expect(readFileSync(await download.path())).toEqual(Buffer.from(files[path]));
      if (!["logo.svg", "fake.png"].includes(path)) continue;
      for (const form of ["shown", "pages/1"])
        expect((await page.request.get(download.url().replace("download", form))).status()).toBe(404);
    }
  });

  test("an address that names nothing says so", async () => {
    const { id } = (await (await project({ script: steps({ strong: [{ text: "Bye." }] }) })).run()).json;
    const { page, see } = await visit("/");
    const { origin, search } = new URL(page.url());
    for (const [path, words] of [
      ["/inbox", /^Inbox$/],
      ["/nowhere", "There is no such page"],
      ["/batches/batch-0123456789ab", "There is no batch batch-0123456789ab"],
      [`/runs/${id}/events/abc`, "This run has no event abc. Its events are numbered from 1 to"],
      [`/runs/${id}/agents/parent/steps/abc`, "no such request for step abc"],
      [`/runs/${id}/outptu`, "There is no such page"],
    ]) {
      await page.goto(origin + path + search);
      await see(words, page.getByRole("main"));
    }
  });

  test("a list whose request hangs says that it waits, though all else is answered", async () => {
    const { page, see } = await visit("/spend");
    const release = await holdRequests(page, "GET", "**/api/runs");
    await page.getByRole("link", { name: "Runs", exact: true }).click();
    await see("The console is slow to answer");
    expect(await flawsOf(page)).toEqual([]);
    release();
    await page.locator(".outage").waitFor({ state: "detached" });
  });
});
