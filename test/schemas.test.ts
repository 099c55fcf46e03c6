import { execFileSync } from "node:child_process";
import { globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Validator } from "@cfworker/json-schema";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { ROOT, start } from "./support/project.ts";
import { jsonSchemaOf, keysOf, USER_FILES } from "./support/surface/schemas.ts";

const read = (path) => readFileSync(resolve(ROOT, path), "utf8");
const fileOf = (name) => join(ROOT, "schemas", `${name}.schema.json`);
const fits = (name, value) => new Validator(JSON.parse(read(fileOf(name))), "7").validate(value).valid;

test.each(Object.keys(USER_FILES))("the schema of %s.yaml is up to date; else `npm run refresh`", async (name) => {
  const descriptions = parse(read("schemas/descriptions.yaml"))[name];
  const schema = jsonSchemaOf(USER_FILES[name]);
  const keys = [...keysOf(schema)];
  expect(new Set(Object.keys(descriptions)), "schemas/descriptions.yaml").toEqual(new Set(keys.map(([path]) => path)));
  for (const [path, inner] of keys) {
    inner.description = descriptions[path];
    // JSON Schema has no flag for ignoring case, and a unit may be written in either.
    if (inner.pattern?.includes("|secs?|")) inner.pattern = String.raw`^(\d+(\.\d+)? ?[A-Za-z]+ ?)+$`;
  }
  // A file that is all comments, as the starter's config is, reads as null.
  const whole = { ...schema, title: `${name}.yaml`, ...(name === "errand" && { type: ["object", "null"] }) };
  const formatted = execFileSync("biome", ["format", "--stdin-file-path=schema.json"], {
    input: JSON.stringify(whole),
    cwd: ROOT,
    encoding: "utf8",
  });
  await expect(formatted).toMatchFileSnapshot(fileOf(name));
});

test("the examples fit them, and a misspelt key does not", () => {
  for (const name of ["task", "errand"]) {
    const paths = globSync(`{examples,deploy}/**/${name}.yaml`, { cwd: ROOT });
    const isSound = (value) => fits(value?.stages ? "pipeline" : name, value);
    expect(paths.length).toBeGreaterThan(1);
    expect(paths.filter((path) => !isSound(parse(read(path))))).toEqual([]);
  }
  expect(fits("task", { goal: "Go.", limits: { time: "1H 30m" } })).toBe(true);
  expect(fits("task", { goal: "Go.", limits: { step: 1 } })).toBe(false);
  expect(fits("errand", { tools: { shop: { modul: "a.ts" } } })).toBe(false);
});

test("the starter, and what `init` makes of it, point editors to them", async () => {
  const folder = mkdtempSync(join(tmpdir(), "errand-init-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { created } = (await start(["init", "tasks/books", "--json"], { cwd: folder }).done).json;
  const paths = [...created.map((path) => join(folder, path)), ...globSync(join(ROOT, "examples/starter/*"))];
  const pointers = paths
    .filter((path) => path.endsWith(".yaml"))
    .map((path) => resolve(dirname(path), decodeURI(read(path).match(/^# yaml-language-server: \$schema=(\S+)\n/)[1])));
  expect(pointers.sort()).toEqual(["errand", "errand", "task", "task"].map(fileOf));
});
