import { once } from "node:events";
import { dirname } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { which } from "../../packages/launcher/src/programs.js";
import { KEY, start } from "./project.ts";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
/** It only ends a hang. */
const PATIENCE_MS = 60_000;

/** The Chromium on PATH, headless. */
export const launchBrowser = () => chromium.launch({ executablePath: which("chromium"), args: QUIET });

/** Starts `errand console`. `stop()` gives how it ended. */
export async function startConsole(options, ...flags) {
  const { child, done } = start(["console", "--json", ...flags], options);
  const printed = await Promise.race([once(child.stdout, "data"), done.then(({ stderr }) => Promise.reject(stderr))]);
  return {
    url: JSON.parse(printed).url,
    pid: child.pid,
    stop(signal = "SIGINT") {
      child.kill(signal);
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

/** A console on a home, and a browser, for the tests of one suite. */
export function useConsole(home) {
  const options = { cwd: dirname(home), env: { ERRAND_HOME: home, TEST_KEY: KEY } };
  let [browser, served] = [];
  beforeAll(async () => {
    [browser, served] = await Promise.all([launchBrowser(), startConsole(options)]);
  });
  afterAll(() => Promise.all([browser.close(), served.stop()]));

  async function visit(route, url = served.url) {
    const page = await openPage(browser, `${url}#${route}`);
    const button = (name, within = page) => within.getByRole("button", { name, exact: true });
    return {
      page,
      button,
      press: (name, within) => button(name, within).first().click(),
      see: (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor(),
    };
  }
  return { options, visit };
}

/** Leaves a page's requests of one method unanswered, until the function that this gives is called. */
export async function holdRequests(page, method, url = "**/api/**") {
  const { promise, resolve } = Promise.withResolvers();
  await page.route(url, async (route) => {
    if (route.request().method() === method) await promise;
    await route.fallback();
  });
  return resolve;
}

/** What axe finds wrong with the page, wide and light, then narrow and dark; whether it spills, or clips a figure. */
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
      const clipped = [...document.querySelectorAll(".cost > span, .figure, .number, .status")].filter((figure) => {
        const range = document.createRange();
        range.selectNodeContents(figure);
        const { left, right, width } = range.getBoundingClientRect();
        const box = figure.closest(".scrolling, .tiles > div, .card, main").getBoundingClientRect();
        return width > 0 && (left < box.left - 1 || right > box.right + 1);
      });
      return [
        ...clipped.map(({ textContent }) => `${textContent} is clipped`),
        ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        ...(spills ? ["it spills"] : []),
      ];
    });
    flaws.push(...found.map((flaw) => `${page.url().split("#")[1]} at ${width}: ${flaw}`));
  }
  return flaws;
}
