import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listEach } from "./each.ts";
import { EachTask } from "./each-task.ts";
import { LoadedTask } from "./task.ts";

function folderWith(...names) {
  const folder = mkdtempSync(join(tmpdir(), "errand-each-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of names) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), "goal: Read it.");
  }
  return folder;
}

test("earlier outputs are not items, unless the glob starts among them", async () => {
  const folder = folderWith("a.json", "outer/b.json", "out/a.json/out.json", "home/outputs/c.json");
  async function list(glob) {
    const { names } = await listEach(`in=${folder}/${glob}`, [join(folder, "out"), join(folder, "home")], () => {});
    return names.map((name) => relative(folder, name));
  }
  expect(await list("**/*.json")).toEqual(["a.json", "outer/b.json"]);
  expect(await list("*/")).toEqual(["outer"]);
  expect(await list("home/outputs/*")).toEqual(["home/outputs/c.json"]);
});

test.runIf(process.platform === "linux")(
  "a name may have a backslash, and one that is not UTF-8 is told so",
  async () => {
    const folder = folderWith("task.yaml", "in/a\\b.txt");
    writeFileSync(Buffer.concat([Buffer.from(`${folder}/in/`), Buffer.from("é.txt", "latin1")]), "");
    const { work, names } = await listEach(`in.txt=${folder}/in/*`, [], () => {});
    const task = await EachTask.load(folder, {}, work, names, (path, flags) => LoadedTask.load(path, flags));
    expect([...(await task.forItem(names[0])).files.contents.values()].map(String)).toEqual(["goal: Read it."]);
    await expect(task.forItem(names[1])).rejects.toThrow("not UTF-8. Rename it.");
  },
);
