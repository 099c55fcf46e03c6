import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { call, gate, steps, useHome, writeFiles } from "./support/project.ts";

const { home, project } = useHome();

function rowsIn(folder: string): unknown[] {
  using database = new DatabaseSync(join(folder, "results.db"));
  return database
    .prepare("SELECT n FROM rows")
    .all()
    .map(({ n }) => n);
}

test("a backup taken during a run is restored over a live home, and a bad file changes nothing", async () => {
  const held = gate();
  async function answer() {
    const n = server.requests.length;
    if (n === 2) await held.pass();
    return [call("write_file", { path: "out.json", content: `[{"n":${n}}]` }), call("submit")];
  }
  const { errand, run, folder, server } = await project({
    task: { output: { file: "out.json", store: { table: "rows", key: "n" } } },
    script: steps({ strong: [answer] }),
  });
  expect(await errand("backup", "b.tgz")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("nothing to back"),
  });
  await errand("up");
  const first = (await run()).json;
  const running = run();
  await held.reached;
  expect((await errand("backup", "b.tgz", "--json")).json).toMatchObject({ file: expect.stringMatching(/b\.tgz$/) });
  held.open();
  const second = (await running).json;
  expect([second.status, statSync(join(folder, "b.tgz")).mode & 0o777]).toEqual(["accepted", 0o600]);
  expect(`${execFileSync("tar", ["-tzf", "b.tgz"], { cwd: folder })}`).not.toMatch(/\.nk|logs\//);

  const whole = readFileSync(join(folder, "b.tgz"));
  const manifest = (nats: string, version: number) => ({ version, createdAt: "2026-01-01T00:00:00Z", nats });
  writeFiles(folder, {
    "cut.tgz": whole.subarray(0, -100),
    "flipped.tgz": Buffer.from(whole.map((byte, at) => (at === whole.length - 6 ? ~byte : byte))),
    "nats/errand-backup.json": manifest("2.99.0", 1),
    "newer/errand-backup.json": manifest("2.9.0", 2),
  });
  for (const name of ["nats", "newer"])
    execFileSync("tar", ["-czf", `${name}.tgz`, "-C", name, "errand-backup.json"], { cwd: folder });
  const refusals = {
    "backup b.tgz": /exists/,
    "restore none.tgz": /no such file/,
    "restore task.yaml": /did not write it/,
    "restore cut.tgz": /damaged/,
    "restore flipped.tgz": /damaged/,
    "restore nats.tgz": /NATS 2.99.0 wrote/,
    "restore newer.tgz": /newer errand/,
  };
  expect(await Promise.all(Object.keys(refusals).map((line) => errand(...line.split(" "))))).toMatchObject(
    Object.values(refusals).map((why) => ({ code: 2, stderr: expect.stringMatching(why) })),
  );
  expect([rowsIn(home), readdirSync(home).filter((name) => name.includes("restor"))]).toEqual([[1, 2], []]);

  const { json, stderr } = await errand("restore", "b.tgz", "--json");
  expect([json, stderr]).toMatchObject([{ runs: 2, unfinished: [second.id] }, expect.stringContaining("repeats")]);
  expect([rowsIn(home), rowsIn(json.previous)]).toEqual([[1], [1, 2]]);
  expect([first, second].map(({ id }) => existsSync(join(home, "outputs", id)))).toEqual([true, false]);
  await errand("up");
  expect((await errand("runs", "--json")).json).toMatchObject([
    { id: second.id, status: "stopped", reason: "interrupted" },
    { id: first.id, status: "accepted", usd: first.usd },
  ]);
  expect((await errand("resume", second.id, "--json")).json.status).toBe("accepted");
  expect(rowsIn(home)).toEqual([1, 3]);
});
