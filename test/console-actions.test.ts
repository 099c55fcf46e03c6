import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { flawsOf, holdRequests, startConsole, useConsole } from "./support/browser.ts";
import { lacks } from "./support/deploy/programs.ts";
import { freePort } from "./support/ports.ts";
import { ANSWER, ANSWER_TASK, call, gate, start, steps, useHome } from "./support/project.ts";
import { waitingRefunds } from "./support/refunds.ts";

const { home, project } = useHome();

describe.skipIf(lacks("chromium"))("in Chromium", () => {
  const { options, visit } = useConsole(home);

  /** A tab that has shown a button, and reads nothing more until it is told to `catchUp`. */
  async function staleTab(route, name) {
    const tab = await visit(route);
    await tab.button(name).waitFor();
    return { ...tab, catchUp: await holdRequests(tab.page, "GET") };
  }

  async function stoppedRun(reply = { text: "Bye." }) {
    const made = await project({ task: { limits: { usd: 0.01 } }, script: steps({ strong: [reply] }) });
    return { ...made, id: (await made.run()).json.id };
  }

  test("a message from a run's page reaches its parent", async () => {
    const thinking = gate();
    const plays = [() => thinking.pass().then(() => [call("list_files")]), { text: "Bye." }];
    const { run, errand, sent } = await project({ script: steps({ strong: plays }) });
    const running = run("--id", "told");
    await thinking.reached;
    const { page, see, press } = await visit(`/runs/${(await errand("show", "told", "--json")).json.id}`);
    await page.getByLabel("Message to the parent").fill("Be <b>brief</b>");
    await press("Send");
    await see("The parent reads it at its next step");
    expect(await flawsOf(page)).toEqual([]);
    thinking.open();
    await running;
    expect(sent("strong")[1].last).toContain('Message from the user: "Be <b>brief</b>"');
  });

  test.each([
    ["the inbox", 1280, () => "/inbox"],
    ["a run's page on a phone", 360, (id) => `/runs/${id}`],
  ])("in %s, a decided card stays in place, so a second click approves nothing", async (_, width, route) => {
    const { id, inbox, paid, errand } = await waitingRefunds(project, 80, 900, 70);
    const { page, see, button, press } = await visit(route(id));
    await page.setViewportSize({ width, height: 1200 });
    const cards = page.getByRole("article");
    const places = () => cards.evaluateAll((all) => all.map((card) => card.offsetTop));
    await cards.nth(2).waitFor();
    const before = await places();
    const { x, y } = await button("Approve").first().boundingBox();

    await page.mouse.dblclick(x + 9, y + 9);
    await see(/Approved by .+@/, cards.first());
    await page.mouse.click(x + 9, y + 9);
    await errand("deny", inbox[1].id, "--reason", "Too much");
    await see(/Denied by .*Too much/, cards.nth(1));
    expect(await places()).toEqual(before);
    expect(await paid()).toEqual([inbox[0].arguments.usd]);

    await errand("cancel", id);
    await see(/Withdrawn.*its run was cancelled/, cards.nth(2));
    expect(await flawsOf(page)).toEqual([]);
    await press("Hide what is decided");
    await cards.first().waitFor({ state: "detached" });
  });

  test("on a phone, live updates move no button, and leave the focus and a half-typed text alone", async () => {
    const [asking, ending] = [gate(), gate()];
    const { run, errand, events } = await project({
      task: { rules: "Be kind." },
      script: steps({
        strong: [
          () => asking.pass().then(() => [call("ask", { question: "More?" })]),
          () => ending.pass().then(() => ({ text: "Bye." })),
        ],
      }),
    });
    const running = run("--id", "steady");
    await asking.reached;
    const { id } = (await errand("show", "steady", "--json")).json;
    const { page, see, button } = await visit(`/runs/${id}/agents`);
    await page.setViewportSize({ width: 360, height: 900 });
    const message = page.getByLabel("Message to the parent");
    const fixed = [button("Cancel run"), page.getByRole("link", { name: "Output" }), button("Send")];
    const places = () => Promise.all(fixed.map((control) => control.boundingBox()));
    await message.fill("Half a");
    const before = await places();

    // The question comes above the choice of agent, on which the pointer rests.
    const agent = page.getByLabel("Agent");
    await agent.hover();
    const { y } = await agent.boundingBox();
    asking.open();
    await see("More?");
    await running;
    expect(Math.abs((await agent.boundingBox()).y - y)).toBeLessThan(1);
    await page.keyboard.type(" thought");
    await page.mouse.move(0, 0);
    await page.evaluate(() => scrollTo(0, 0));
    expect(await places()).toEqual(before);

    await button("Reanchor").click();
    await see("The rules are restated");
    await page.getByLabel("Your answer").fill("No");
    await page.keyboard.press("Enter");
    await see("Answered by");
    expect(await page.evaluate(() => document.activeElement.tagName)).toBe("ARTICLE");
    await ending.reached;
    ending.open();
    await see("The run is over.");
    fixed.shift();
    expect(await places()).toEqual(before.slice(1));
    expect((await button("Continue").boundingBox()).x).toBeGreaterThan(before[0].x + before[0].width);
    expect(await message.inputValue()).toBe("Half a thought");
    expect((await events(id)).filter(({ type }) => type === "run.reanchored")).toHaveLength(1);
  });

  test("a review shows the output as text beside its buttons", async () => {
    const content = "<img src=x onerror=alert(1)> Pay up.";
    const { run, errand } = await project({
      task: { output: { file: "letter.md", checks: [{ person: "Is this fit to send?" }] } },
      script: steps({ strong: [[call("write_file", { path: "letter.md", content }), call("submit")]] }),
    });
    const { id } = (await run()).json;
    const { page, see, press } = await visit(`/runs/${id}`);
    const card = page.getByRole("article");
    await see("Is this fit to send?", card);
    await see(content, card);
    expect(await flawsOf(page)).toEqual([]);
    await press("Approve", card);
    await see(/Approved by/, card);
    expect((await errand("resume", id, "--json")).json.status).toBe("accepted");
  });

  test("a denial that comes after an approval is told that the approval stands", async () => {
    const { inbox, paid, errand } = await waitingRefunds(project, 80);
    const { page, see, press, catchUp } = await staleTab("/inbox", "Deny");
    await errand("approve", inbox[0].id);
    await press("Deny");
    await see(/which stands: .* approved it/);
    catchUp();
    await see("Nothing needs you");
    await see(/Approved by .*Your denial was not taken/, page.getByRole("article"));
    expect(await paid()).toEqual([80]);
  });

  test("of two responses at one moment, one stands, and both tabs say which", async () => {
    const { id, paid, events } = await waitingRefunds(project, 80);
    const tabs = [await visit("/inbox"), await visit(`/runs/${id}`)];
    const releases = await Promise.all(tabs.map(({ page }) => holdRequests(page, "POST")));
    await tabs[0].press("Approve");
    await tabs[1].press("Deny");
    for (const release of releases) release();
    for (const { see } of tabs) await see(/(Approved|Denied) by/);

    const responses = (await events(id)).filter(({ type }) => type === "person.responded");
    expect(responses).toHaveLength(1);
    const isApproved = responses[0].response.verb === "approve";
    const [winner, loser] = isApproved ? tabs : tabs.toReversed();
    for (const { see } of tabs) await see(isApproved ? "Approved by" : "Denied by");
    await loser.see("was not taken");
    expect(await winner.page.getByRole("alert").count()).toBe(0);
    expect(await paid()).toEqual(isApproved ? [80] : []);
  });

  test("a late resume and a late cancel are told what stands, after their buttons have gone", async () => {
    const held = gate();
    const { id, errand } = await stoppedRun(() => held.pass().then(() => ({ text: "Bye." })));
    const [resuming, cancelling] = [await staleTab(`/runs/${id}`, "Resume"), await staleTab(`/runs/${id}`, "Resume")];
    const resumed = errand("resume", id, "--set", "limits.usd=3");
    await held.reached;
    await resuming.press("Resume");
    await resuming.see("running already");
    held.open();
    await resumed;
    await cancelling.press("Cancel run");
    await cancelling.press("Yes, cancel it");

    for (const [{ page, see, catchUp, button }, words] of [
      [resuming, /changed nothing.*running already, with \$3\.00/],
      [cancelling, /changed nothing.*already over \(unchecked\)/],
    ]) {
      catchUp();
      await button("Cancel run").waitFor({ state: "detached" });
      await see(words);
      expect(await flawsOf(page)).toEqual([]);
    }
  });

  test("a batch that its budget stopped is resumed with more, and the stack writes its outputs", async () => {
    const files = { "in/a": "a", "in/b": "b" };
    const { run, folder } = await project({ task: ANSWER_TASK, files, script: steps({ strong: [ANSWER] }) });
    const { stdout } = await run("--each", "n.txt=in/*", "--budget", "0.001", "--out", "out");
    const { batch } = JSON.parse(stdout.split("\n")[0]);
    const { page, press, see, button } = await visit(`/batches/${batch}`);
    await see("the budget ran out");
    expect(await flawsOf(page)).toEqual([]);
    await page.getByLabel("New total budget in USD").fill("2.5");
    await press("Resume");

    await button("Cancel batch").waitFor({ state: "detached" });
    expect(await button("Resume").count()).toBe(0);
    const shown = await start(["show", batch, "--json"], options).done;
    expect(shown.json).toMatchObject({ status: "accepted", budgetUsd: 2.5 });
    await expect.poll(() => readFileSync(join(folder, "out/b/out.json"), "utf8"), { timeout: 60_000 }).toBe("[1]");
  });

  test("a comparison is cancelled for good, and a late resume is told so", async () => {
    const { errand, server } = await project({ task: ANSWER_TASK });
    const { id } = (await errand("compare", ".", "--vary", "strategy=solo,delegate", "--budget", "0.001", "--json"))
      .json;
    const late = await staleTab(`/batches/${id}`, "Resume");
    const { page, see, press, button } = await visit(`/batches/${id}`);
    await see("Cost per accepted", page.getByLabel("Variants"));
    await press("Cancel comparison");
    await press("Yes, cancel it");
    await button("Cancel comparison").waitFor({ state: "detached" });

    await late.press("Resume");
    await late.see(/changed nothing.*nothing to resume/);
    expect((await errand("show", id, "--json")).json.status).toBe("cancelled");
    expect(server.requests).toEqual([]);
  });

  test("a resume is told the least that helps and the real cap, and the least does help", async () => {
    const { id, server } = await stoppedRun();
    const { page, see, press } = await visit(`/runs/${id}`);
    const resumeWith = async (usd) => {
      await page.getByLabel("New limit in USD").fill(usd);
      await press("Resume");
    };
    await resumeWith("99999999999");
    await see("more than the $20.00 that a run may ask for");
    await resumeWith("0.01");
    await see("would stop again at once");
    const [, least] = (await page.getByRole("alert").innerText()).match(/at least \$([\d.]+\d)/);
    await see(`The least that gets it further is $${least}.`);
    expect(server.requests).toEqual([]);
    await resumeWith(least);
    await see("an answer");
  });

  test("a run whose context policy failed is resumed under another", async () => {
    const { run } = await project({
      task: { context: { policy: "mine" } },
      config: { policies: { mine: "./mine.js" } },
      files: { "mine.js": 'export const policy = () => { throw new Error("Broken."); };' },
      script: steps({ strong: [[call("list_files")], { text: "Bye." }] }),
    });
    const { page, see, press } = await visit(`/runs/${(await run()).json.id}`);
    await page.getByLabel("Context policy").fill("auto");
    await press("Resume");
    await see("an answer");
  });

  test("a run that stops again at once for want of a shared budget says so", async () => {
    const { run } = await project({ config: { budget: { day: 0.0001 } } });
    const { see, press } = await visit(`/runs/${(await run()).json.id}`);
    await press("Resume");
    await see("stopped again before any model had replied");
  });

  test("an approval whose answer is lost to a restart of the console is in doubt, and is paid once", async () => {
    const { id, paid } = await waitingRefunds(project, 80);
    const port = `${await freePort()}`;
    const first = await startConsole(options, "--port", port);
    onTestFinished(() => first.stop());
    const { page, see, press } = await visit(`/runs/${id}`, first.url);
    await see('"usd": 80');
    const catchUp = await holdRequests(page, "GET");
    await page.route(
      "**/api/inbox/*",
      async (route) => {
        await route.fetch();
        await first.stop("SIGKILL");
        await route.abort();
      },
      { times: 1 },
    );
    await press("Approve");
    await see("It is not known whether that took effect");
    catchUp();
    await see("Connection lost");

    const second = await startConsole(options, "--port", port);
    onTestFinished(() => second.stop());
    await see("Open the one that errand console printed");
    await press("Deny");
    await see(/That changed nothing.*has an old one/);
    const fresh = await visit(`/runs/${id}/events`, second.url);
    await fresh.see(/@.* approved/);
    expect(await paid()).toEqual([80]);
  });

  test("an approval that meets a bus that has frozen says that it waits, and then what stands", async () => {
    const { paid } = await waitingRefunds(project, 80);
    const { page, see, press } = await visit("/inbox");
    await see('"usd": 80');
    const { pid } = JSON.parse(readFileSync(join(home, "stack/nats.json"), "utf8"));
    const release = await holdRequests(page, "POST");
    const cardHeight = () => page.getByRole("article").evaluate((card) => card.offsetHeight);
    const before = await cardHeight();
    await press("Approve");
    await see("still waiting for an answer");
    expect(await cardHeight()).toBe(before);
    process.kill(pid, "SIGSTOP");
    try {
      release();
      await see("It is not known whether that took effect");
      await see("Connection lost");
    } finally {
      process.kill(pid, "SIGCONT");
    }
    await see("Approved by");
    await page.getByRole("alert").first().waitFor({ state: "detached" });
    expect(await paid()).toEqual([80]);
  });

  test("an approval sent while the bus is down changes nothing, and can be sent again", async () => {
    const { paid, errand } = await waitingRefunds(project, 80);
    const { page, see, press } = await visit("/inbox");
    await see('"usd": 80');
    await errand("down");
    await see("The bus cannot be reached");
    await press("Approve");
    await see(/That changed nothing.*errand up/);
    await errand("inbox");
    await page.getByText("Connection lost").waitFor({ state: "detached" });
    await press("Approve");
    await see("Approved by");
    expect(await paid()).toEqual([80]);
  });
});
