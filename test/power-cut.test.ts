import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, onTestFinished, test } from "vitest";
import { findNatsServer } from "../packages/launcher/src/index.js";
import { canSync, natsVersion } from "../packages/stack/src/durability.ts";
import { call, start, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const syncs = canSync(natsVersion(await findNatsServer()));
const canMount = process.geteuid() === 0 && spawnSync("losetup", ["--find"]).status === 0;
if (!syncs || !canMount) console.warn("Skipping the test of a power cut: it needs NATS 2.10, root and a loop device.");

test("doctor says what a power cut can lose", async () => {
  const { options } = await project();
  const finding = async (sync: string) => {
    const { json } = await start(["doctor", "--json"], { ...options, env: { ...options.env, ERRAND_SYNC: sync } }).done;
    const { status, detail } = json.checks.find(({ name }) => name === "durability");
    return `${status} ${detail}`;
  };
  expect(await Promise.all(["", "periodic", "yes"].map(finding))).toEqual(
    [
      syncs ? /^ok .*loses no effect/ : /^note .*two minutes.*2\.10 or later/,
      /^note .*two minutes/,
      /^problem .*always or periodic/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

// The image under a mounted file system holds only what has been written out, so a copy of it is a disk that lost power.
test.runIf(syncs && canMount)("an approval, an effect and an acceptance survive a power cut", async () => {
  const base = mkdtempSync(join(tmpdir(), "errand-power-"));
  const [before, after] = [join(base, "before"), join(base, "after")];
  const mount = (disk: string): void => {
    mkdirSync(disk);
    execFileSync("mount", ["-o", "loop,commit=600", `${disk}.img`, disk]);
  };
  const { options, folder, server } = await project({
    task: { tools: ["shop"], output: { file: "out.json", store: { table: "rows", key: "n" } } },
    config: { tools: { shop: { module: "shop.js" } } },
    files: {
      "shop.js": `import { appendFileSync } from "node:fs";
        import { tool } from "errand";
        export const pay = tool({ description: "Pays.", execute: () => appendFileSync("paid", "x") ?? "Paid." });`,
    },
    script: steps({
      strong: [[call("pay")], [call("write_file", { path: "out.json", content: '[{"n":1}]' }), call("submit")]],
    }),
  });
  const on = (disk: string, ...args: string[]) =>
    start([...args, "--json"], { ...options, env: { ...options.env, ERRAND_HOME: join(disk, "home") } }).done;
  onTestFinished(async () => {
    for (const disk of [before, after].filter(existsSync)) {
      await on(disk, "down");
      execFileSync("umount", ["--lazy", disk]);
    }
    rmSync(base, { recursive: true });
  });
  execFileSync("mkfs.ext4", ["-q", `${before}.img`, "64M"]);
  mount(before);

  const { inbox } = (await on(before, "run", ".", "--id", "key")).json;
  await on(before, "approve", inbox[0].id);
  const accepted = (await on(before, "run", ".", "--id", "key")).json;
  execFileSync("cp", ["--sparse=always", `${before}.img`, `${after}.img`]);
  mount(after);

  expect(accepted.status).toBe("accepted");
  expect((await on(after, "run", ".", "--id", "key")).json).toEqual(accepted);
  expect([readFileSync(join(folder, "paid"), "utf8"), server.requests.length]).toEqual(["x", 2]);
  using database = new DatabaseSync(join(after, "home", "results.db"));
  expect(database.prepare("SELECT n FROM rows").all()).toEqual([{ n: 1 }]);
});
