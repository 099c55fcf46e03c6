import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ANSWER, ANSWER_TASK, call, steps, useHome, writeFiles } from "./support/project.ts";

const { project } = useHome();
const canMount = spawnSync("unshare", ["--mount", "true"]).status === 0;
if (!canMount) console.warn("Skipping the tests of a full disk: they need root, to mount a small one.");

const FULL = /The disk that holds .*home is full.*errand rm/;

/** A project whose home is on a disk of 8 MB. */
async function onSmallDisk(options) {
  const disk = mkdtempSync(join(tmpdir(), "errand-disk-"));
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=8m", "none", disk]);
  const filler = join(disk, "filler");
  const made = await project({ ...options, env: { ERRAND_HOME: join(disk, "home") } });
  onTestFinished(async () => {
    await made.errand("down");
    execFileSync("umount", ["--lazy", disk]);
    rmSync(disk, { recursive: true });
  });
  return {
    ...made,
    home: join(disk, "home"),
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(9e6), { flag: "a" })).toThrow("ENOSPC"),
    free: () => rmSync(filler, { force: true }),
  };
}

test.runIf(canMount).each([
  ["the journal", (step) => call("write_file", { path: "a.txt", content: `${step}`.repeat(20_000) })],
  ["a file", (step) => call("run_code", { code: `fs.writeFileSync("a.txt", "${step}".repeat(200_000))` })],
])("a run that cannot write %s says that the disk is full, and goes on once there is room", async (_, write) => {
  function third() {
    if (server.requests.length === 3) fill();
    return [write(3)];
  }
  const { start, server, fill, free } = await onSmallDisk({
    task: ANSWER_TASK,
    script: steps({ strong: [[write(1)], [write(2)], third, [write(4)], ANSWER] }),
  });
  const { child, done } = start("run", ".", "--json");
  child.stderr.on("data", (text) => FULL.test(text) && free());

  const { json } = await done;
  expect(json.status).toBe("accepted");
  expect(server.requests.map(({ step }) => step).filter((step) => step !== 3)).toEqual([1, 2, 4, 5]);
  expect(json.usd + json.unconfirmedUsd).toBeGreaterThanOrEqual(0.003 * server.requests.length - 1e-9);
});

test.runIf(canMount).each(["up", "down"])(
  "with the disk full and the stack %s, a new run is refused, and runs can be listed and removed",
  async (stack) => {
    const { run, errand, server, fill } = await onSmallDisk({
      task: { ...ANSWER_TASK, inputs: ["page.txt"] },
      files: { "page.txt": randomBytes(250_000).toString("hex") },
      script: steps({ strong: [ANSWER] }),
    });
    const accepted = (await run()).json;
    const stopped = (await run("--set", "limits.usd=0.0001")).json;
    expect([accepted.status, stopped.status]).toEqual(["accepted", "stopped"]);
    await errand(stack);
    fill();

    expect(await run()).toMatchObject({ code: 1, stderr: expect.stringMatching(FULL) });
    expect((await errand("runs", "--json")).json).toHaveLength(2);
    fill();
    expect(await errand("rm", accepted.id, stopped.id)).toMatchObject({ code: 0, stderr: "" });
    expect((await errand("runs", "--json")).json).toEqual([]);
    expect((await run()).json.status).toBe("accepted");
    expect(server.requests).toHaveLength(2);
  },
);

test.runIf(canMount)("a stack that has no room to start says that the disk is full", async () => {
  const { run, home, fill } = await onSmallDisk({});
  writeFiles(home, { ".gitignore": "*\n" });
  fill();
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringMatching(FULL) });
});
