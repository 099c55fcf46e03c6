import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { flawsOf, useConsole } from "./support/browser.ts";
import { lacks } from "./support/deploy/programs.ts";
import { storeCopies } from "./support/history.ts";
import { ANSWER, ANSWER_TASK, call, FLAT, steps, useHome } from "./support/project.ts";
import { answering } from "./support/rows.ts";

const { home, project } = useHome();

const write = (path, content) => call("write_file", { path, content });
const submit = (records) => [write("out.json", JSON.stringify(records)), call("submit")];
const scrollOf = (page) => page.evaluate(() => Math.round(scrollY));
const focusOf = (page) => page.evaluate(() => document.activeElement.textContent);
/** The timeout only ends a hang. */
const soon = (read) => expect.poll(read, { timeout: 30_000 });

async function downloaded(page, name) {
  const link = page.getByRole("link", { name, exact: true });
  const [download] = await Promise.all([page.waitForEvent("download"), link.click()]);
  return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
}

describe.skipIf(lacks("chromium"))("in Chromium", () => {
  const { visit } = useConsole(home);

  test("an output is searched and sorted as a whole, and a long file says that it is a part", async () => {
    const orders = Array.from({ length: 2500 }, (_, index) => ({
      order: `PO-${index + 1}`,
      city: index % 1000 === 700 ? "Zürich" : "Leeds",
      total: (index * 7) % 2500,
    }));
    const { run, errand } = await project({
      task: { output: { file: "out.json" } },
      script: steps({ strong: [submit(orders)] }),
    });
    const { id } = (await run()).json;
    const { page, see, button } = await visit(`/runs/${id}/output`);
    const top = async () =>
      (await page.locator(".records tbody tr:nth-child(-n+3)").allInnerTexts()).map((row) => row.split("\t").join());

    const place = await button("total").boundingBox();
    await button("total").press("Enter");
    await page.keyboard.press("Enter");
    await soon(top).toEqual(["358,PO-358,Leeds,2499", "715,PO-715,Leeds,2498", "1072,PO-1072,Leeds,2497"]);
    expect([await focusOf(page), await button("total").boundingBox()]).toEqual(["total", place]);
    await page.getByLabel("Search").pressSequentially("ZÜR");
    await see("2 of 2,500 records match");
    await page.reload();
    await see("2 of 2,500 records match");
    expect(await top()).toEqual(["701,PO-701,Zürich,2400", "1701,PO-1701,Zürich,1900"]);
    expect(await flawsOf(page)).toEqual([]);
    expect(await downloaded(page, "csv")).toEqual(["out.csv", (await errand("result", id, "--format", "csv")).stdout]);

    // Back undoes the whole search, even while the box has the focus.
    await page.getByLabel("Search").focus();
    await page.goBack();
    await see("Page 1 of 25");
    expect(await page.getByLabel("Search").inputValue()).toBe("");

    await page.getByRole("link", { name: "Source", exact: true }).click();
    await see(/^This is part 1 of 2 of a long file: characters 1 to 100,000 of/);
    await page.getByLabel("Search").fill('"po-2499"');
    await page.getByLabel("Matches").getByRole("link").click();
    await see(/^This is part 2 of 2/);
    await soon(() => focusOf(page)).toBe('"PO-2499"');
  });

  test("over weeks of runs, filters add up, the totals follow them, and the place is kept", async () => {
    const { run, errand } = await project({
      task: { name: "contracts", ...ANSWER_TASK },
      script: steps({ strong: [ANSWER] }),
    });
    const { json } = await run("--label", "customer=acme");
    // Each customer has a run in prod and a run in test on each of 40 days.
    const copies = Array.from({ length: 160 }, (_, index) => ({
      id: `old${index}`,
      daysAgo: Math.floor(index / 4),
      task: "invoices",
      labels: { customer: index % 2 ? "acme" : "acme-east", env: index % 4 < 2 ? "prod" : "test" },
    }));
    await storeCopies(home, { ...json, usd: 1000.0001 }, copies);
    const { page, see, press } = await visit("/");
    const tile = (name) => page.locator(".tiles > div", { hasText: name }).locator(".figure").first().innerText();

    await page.getByLabel("Task").selectOption("invoices");
    await soon(() => tile("Spent, all time")).toBe("$160000.0160");
    const link = page.getByRole("link", { name: "invoices old40" });
    await link.scrollIntoViewIfNeeded();
    const y = await scrollOf(page);
    expect(y).toBeGreaterThan(1000);
    await link.click();
    await see("Timeline");
    await page.goBack();
    await soon(() => focusOf(page)).toBe("invoices old40");
    expect(await scrollOf(page)).toBe(y);
    await page.reload();
    await link.waitFor();
    expect(await scrollOf(page)).toBe(y);

    await page.getByRole("link", { name: "customer=acme", exact: true }).first().click();
    await page.getByLabel("Add a label").fill("prod");
    await page.keyboard.press("Enter");
    await page.getByLabel("Status").selectOption("accepted");
    await page.getByLabel("Period").selectOption("Last 30 days");
    await page.getByLabel("Search").fill("old13");
    // The period leaves out old133 and old137.
    await soon(() => tile("Spent, last 30 days")).toBe("$1000.0001");
    await page.getByRole("link", { name: "Spend" }).click();
    await see("By model");
    expect(await tile("Spent, last 30 days")).toBe("$1000.0001");
    await page.getByLabel("Search").fill("");
    await press("Remove the filter env=prod");
    await page.getByLabel("Period").selectOption("Chosen days");
    const dayOf = (daysAgo) => new Date(Date.parse(json.startedAt) - daysAgo * 86_400_000).toISOString().slice(0, 10);
    await page.getByLabel("From").fill(dayOf(9));
    await page.getByLabel("To (UTC)").fill(dayOf(5));
    await page.reload();
    await soon(() => tile(`Spent, ${dayOf(9)} to ${dayOf(5)}`)).toBe("$10000.0010");

    await press("Clear all");
    await page
      .getByLabel("Spend by label")
      .getByRole("row", { name: "customer=acme-east 80 80 $80000.0080" })
      .waitFor();
    expect(await flawsOf(page)).toEqual([]);
    await errand("rm", json.id);
    await page.getByRole("link", { name: "customer=acme", exact: true }).click();
    await see("These totals leave out 1 removed run");
  });

  test("a rejected run leads to its refused file, which says whose version it is", async () => {
    const report = call("report", { status: "done", summary: "Done.", files: ["out.json"] });
    const { run } = await project({
      task: { output: { file: "out.json", schema: { items: { required: ["total"] } } }, limits: { repairs: 1 } },
      script: steps({
        strong: [[call("delegate", { task: "Do it." })], submit([{}]), [call("submit", { path: "w1/out.json" })]],
        cheap: [[write("out.json", '[{"total":1},{"sum":2}]'), report]],
      }),
    });
    const { page, see, press } = await visit(`/runs/${(await run()).json.id}`);
    await page.getByRole("link", { name: "Open the refused file" }).click();
    await see('{"sum":2}');
    expect(await page.locator(".whose").innerText()).toBe("This is w1's version, from step 1 refused");
    await page.getByText("Version 2 of 2").click();
    await page
      .getByRole("link", { name: /^Open \(/ })
      .first()
      .click();
    await see("This is parent's version, from step 2 refused");
    expect(await flawsOf(page)).toEqual([]);
    await page.getByRole("link", { name: "Output", exact: true }).click();
    await see("Nothing was accepted. This is the last file");
    await see("2 records");

    await press("Remove run");
    await press("Yes, remove it");
    await see("was removed");
  });

  test("a transcript opens on the agent that worked, and a table's good rows can be had", async () => {
    const cascade = await project({
      task: { ...ANSWER_TASK, strategy: "cascade" },
      script: steps({ cheap: [ANSWER] }),
    });
    const rows = await project({
      task: {
        rows: { from: "in.csv" },
        output: { file: "out.csv", schema: { properties: { size: { type: "integer" } }, required: ["size"] } },
      },
      files: { "in.csv": "tree\nash\nelm\n" },
      script: answering(({ tree }) => ({ size: tree === "ash" ? 3 : "tall" })),
    });
    const [first, second] = (await Promise.all([cascade.run(), rows.run()])).map(({ json }) => json.id);
    const { page, see } = await visit(`/runs/${first}/agents`);
    await see("Transcript of w1");
    await page.goto(page.url().replace(first, second));
    await see("some rows have no valid answer");
    await see("Transcript of w1");
    await page.getByRole("link", { name: "Output", exact: true }).click();
    expect(await downloaded(page, "Download the partial table")).toEqual([
      "out.partial.csv",
      (await rows.errand("result", second, "--partial")).stdout,
    ]);
  });

  test("a long transcript of many agents is searched, and Back finds an opened text as it was", async () => {
    const thought = (step) => ({ text: `Part ${step}.${"\nHm.".repeat(30)}`, calls: [call("list_files")] });
    const { run } = await project({
      task: { limits: { steps: 70, agents: 40 } },
      script: steps({
        strong: [
          Array.from({ length: 30 }, (_, index) => call("delegate", { task: `Region ${index + 1}.` })),
          ...Array.from({ length: 58 }, (_, index) => thought(index + 2)),
          { text: "Bye." },
        ],
        cheap: [[call("report", { status: "done", summary: "Done." })]],
      }),
    });
    const { page, see } = await visit(`/runs/${(await run()).json.id}/agents`);
    await see("Transcript of parent");
    await page.getByLabel("Pages, below").getByRole("link", { name: "Next" }).press("Enter");
    const step = page.locator(".step", { hasText: "Part 55." });
    await step.getByRole("button", { name: /^Show all/ }).click();
    const link = page.getByRole("link", { name: "Step 57" });
    await link.scrollIntoViewIfNeeded();
    const [y, place] = [await scrollOf(page), await link.boundingBox()];
    await link.click();
    await see("What changed since step 56");
    await page.goBack();
    await soon(() => focusOf(page)).toBe("Step 57");
    expect([await scrollOf(page), await link.boundingBox()]).toEqual([y, place]);

    await page.getByLabel("Search").fill("part 7.");
    await see("The search finds 6 steps of parent.");
    await page.getByLabel("Agent").focus();
    await page.keyboard.press("End");
    await see("Transcript of w30");
    expect(await page.evaluate(() => document.activeElement.id)).toBe("agent");
    await page.getByRole("link", { name: "Overview" }).click();
    await page.getByRole("link", { name: /^What if/ }).click();
    await page.getByRole("rowheader", { name: "mask" }).waitFor();
    expect(await flawsOf(page)).toEqual([]);
  });

  test("a batch counts what is done, and the budget that it suggests finishes it", async () => {
    const { run } = await project({
      task: { output: { file: "out.json" }, limits: { usd: 5 } },
      files: Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`in/${index + 10}`, "x"])),
      // An item costs $0.401, so twice the first budget would not do.
      script: steps({ strong: [{ calls: submit([{ n: 1 }]), usage: { ...FLAT, uncachedInput: 200_000 } }] }),
    });
    const { stdout, stderr } = await run("--each", "n.txt=in/*", "--budget", "1.25", "--concurrency", "1");
    const { batch } = JSON.parse(stdout.split("\n")[0]);
    const { page, see, press } = await visit(`/batches/${batch}`);
    await see("3 of 12 items done");
    await see("should finish the 9 items left");
    const budget = Number(await page.getByLabel("New total budget in USD").inputValue());
    expect(stderr).toContain(`errand resume ${batch} --budget ${budget}`);
    expect(budget).toBeLessThan(2 * 12 * 0.401);
    await press("Resume");
    await see("12 of 12 items done");
    expect((await downloaded(page, "csv"))[1].split("\n").slice(-2)).toEqual(["in/21,1", ""]);
  });

  test("a memory is read, edited and deleted, and an edit never replaces a newer file", async () => {
    const { errand } = await project({ files: { "a.md": "Names are bold.", "b.md": "Names are red." } });
    await errand("memory", "write", "trees", "notes.md", "a.md");
    const { page, see, press } = await visit("/memory?search=names");
    await page.getByText("trees: notes.md").click();
    await page.getByRole("textbox").fill("Names are blue.");
    await errand("memory", "write", "trees", "notes.md", "b.md");
    await press("Save");
    await see("was changed while you had it open");
    await page.reload();
    await page.getByRole("textbox").fill("Names are green.");
    await Promise.all([page.waitForResponse((response) => response.status() === 204), press("Save")]);
    expect((await errand("memory", "read", "trees", "notes.md")).stdout).toBe("Names are green.");
    await press("Delete file");
    await press("Yes, delete it");
    await page.getByRole("textbox").waitFor({ state: "detached" });
  });
});
