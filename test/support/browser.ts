import { once } from "node:events";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { which } from "../../packages/launcher/src/programs.js";
import { start } from "./project.ts";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
/** It only ends a hang. */
const PATIENCE_MS = 60_000;

/** The Chromium on PATH, headless. */
export const launchBrowser = () => chromium.launch({ executablePath: which("chromium"), args: QUIET });

/** Starts `errand console`. `stop()` gives how it ended. */
export async function startConsole(options) {
  const { child, done } = start(["console", "--json"], options);
  const printed = await Promise.race([once(child.stdout, "data"), done.then(({ stderr }) => Promise.reject(stderr))]);
  return {
    url: JSON.parse(printed).url,
    stop() {
      child.kill("SIGINT");
      return done;
    },
  };
}

/** A page whose test fails if it throws, opens a dialog, breaks the content policy or asks another origin. */
export async function openPage(browser, url) {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const mishaps = [];
  page.on("pageerror", (error) => mishaps.push(error));
  page.on("dialog", (dialog) => {
    mishaps.push(dialog.message());
    return dialog.dismiss();
  });
  page.on("console", (line) => /Content Security|Trusted/i.test(line.text()) && mishaps.push(line.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && mishaps.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(mishaps).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** What axe finds wrong with the page, wide and light, then narrow and dark; and whether it spills sideways. */
export async function flawsOf(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const flaws = [];
  for (const [width, colorScheme] of [
    [360, "dark"],
    [1280, "light"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    const found = await page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
      const spills = document.documentElement.scrollWidth > innerWidth;
      return [...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), ...(spills ? ["it spills"] : [])];
    });
    flaws.push(...found.map((flaw) => `${page.url().split("#")[1]} at ${width}: ${flaw}`));
  }
  return flaws;
}
