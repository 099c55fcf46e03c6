import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { markUsed, pruneBuilds } from "./prune.js";

/** A cache with a build for each age, in hours, which is also the build's name. */
function cacheOf(ages: number[]): string {
  const builds = mkdtempSync(join(tmpdir(), "errand-builds-"));
  onTestFinished(() => rmSync(builds, { recursive: true }));
  for (const hours of ages) {
    const [path, at] = [join(builds, `${hours}`), new Date(Date.now() - hours * 3600_000)];
    mkdirSync(path);
    writeFileSync(join(path, "cli.mjs"), "");
    utimesSync(path, at, at);
  }
  return builds;
}

const left = (builds: string): number[] =>
  readdirSync(builds)
    .map(Number)
    .sort((a, b) => a - b);

test("every build that was used in the last day stays, however long ago it was made", () => {
  const builds = cacheOf([0, 1, 2, 3, 4, 5, 23, 25, 900]);
  markUsed(join(builds, "900"));
  pruneBuilds(builds);
  expect(left(builds)).toEqual([0, 1, 2, 3, 4, 5, 23, 900]);
});

test("the five latest builds stay, however old they are", () => {
  const builds = cacheOf([0, 100, 200, 300, 400, 500, 600]);
  pruneBuilds(builds);
  expect(left(builds)).toEqual([0, 100, 200, 300, 400]);
});
