import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { generate } from "../examples/jobs/generate.js";
import { startConsole } from "./support/browser.ts";
import { cleanEnv, ROOT, start, writeFiles } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

// The user's own Node, however old, and not the one that the launcher put first for the tests.
const PATH = process.env.PATH.replace(dirname(process.execPath) + delimiter, "");
const sh = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, env: { ...cleanEnv(), PATH } })).stdout;

const SOURCES = {
  async "npm pack"(folder) {
    const name = await sh(ROOT, "npm", "pack", "--silent", "--pack-destination", folder);
    return join(folder, name.trim());
  },
  // Of the files as they are now, committed or not.
  async "a git URL"(folder) {
    const repository = join(folder, "repository");
    const names = await sh(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
    for (const name of names.split("\0").filter((name) => name && existsSync(join(ROOT, name)))) {
      cpSync(join(ROOT, name), join(repository, name));
    }
    await sh(repository, "git", "init");
    await sh(repository, "git", "add", ".");
    await sh(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test");
    return `git+file://${repository}`;
  },
};

test.each(QUICK ? ["npm pack"] : Object.keys(SOURCES))(
  "installed from %s, the demo and the invoices run with no key",
  { timeout: 400_000 },
  async (source) => {
    const folder = mkdtempSync(join(tmpdir(), "errand-install-"));
    const options = { cwd: folder, env: { PATH }, command: [join(folder, "prefix/bin/errand")] };
    const errand = (...args) => start(args, options).done;
    onTestFinished(async () => {
      await errand("down");
      rmSync(folder, { recursive: true, force: true });
    });
    await sh(
      folder,
      "npm",
      "install",
      "--global",
      "--prefer-offline",
      "--prefix",
      "prefix",
      await SOURCES[source](folder),
    );

    const { code, stdout, stderr } = await errand("demo", "--out", ".");
    expect(stdout, stderr).toMatch(/accepted: 20 records.*parent.*w1.*replay.*stand-in.*estimate.*read back/s);
    expect(stdout).not.toContain("left the recording");
    expect(code).toBe(0);
    expect(JSON.parse(readFileSync(join(folder, "jobs.json"), "utf8"))).toEqual(generate(1).jobs);
    using database = new DatabaseSync(join(folder, ".errand/results.db"));
    expect(database.prepare("SELECT count(*) AS jobs FROM jobs").get()).toEqual({ jobs: 20 });
    await errand("init", "bills", "--template", "invoices");
    const bills = await errand("run", "bills", "--replay", "bills/recording.json");
    expect(bills.stdout, bills.stderr).toContain("accepted: 6 records in invoices.xlsx");
    if (source !== "npm pack") return;
    await useLibrary(folder);
    await useBundles(folder);
    await useConsole(options);
  },
);

async function useConsole(options) {
  const { url, stop } = await startConsole(options);
  onTestFinished(() => stop());
  const { origin, search } = new URL(url);
  const get = async (path) => (await fetch(origin + path + search)).text();
  expect(await get("/")).toContain("console.js");
  expect(await get("/console.js")).toContain("No runs yet");
  expect(await get("/api/runs")).toContain('"accepted"');
}

/** A program beside the installed package, with no types but the package's and zod's. */
async function useLibrary(folder) {
  const installed = join(folder, "prefix/lib/node_modules/errand");
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(installed, join(folder, "node_modules/errand"));
  symlinkSync(join(installed, "node_modules/zod"), join(folder, "node_modules/zod"));
  cpSync(join(ROOT, "test/library-types/usage.ts"), join(folder, "usage.ts"));
  writeFiles(folder, { "package.json": { type: "module" } });
  const strict = ["--noEmit", "--strict", "--exactOptionalPropertyTypes", "--skipLibCheck", "false", "usage.ts"];
  const check = (module, resolution) =>
    start([...strict, "--target", "esnext", "--module", module, "--moduleResolution", resolution], {
      cwd: folder,
      command: [join(ROOT, "node_modules/.bin/tsc")],
    }).done;
  for (const { code, stdout } of await Promise.all([check("nodenext", "nodenext"), check("preserve", "bundler")]))
    expect([stdout, code]).toEqual(["", 0]);

  const program = `
    import { connect } from "errand";
    const errand = await connect();
    const jobs = "node_modules/errand/examples/jobs";
    const run = await errand.start(jobs, { replay: jobs + "/recording.json" });
    console.log(JSON.stringify((await run.result()).value));
    await errand.close();`;
  expect(JSON.parse(await sh(folder, "node", "--input-type=module", "-e", program))).toEqual(generate(1).jobs);
}

/** The same package, from a program that esbuild has bundled. `useLibrary` has made the folder a project. */
async function useBundles(folder) {
  const elsewhere = mkdtempSync(join(tmpdir(), "errand-elsewhere-"));
  onTestFinished(() => rmSync(elsewhere, { recursive: true }));
  const contents = `
    import { connect } from "errand";
    connect({ home: ${JSON.stringify(join(folder, ".errand"))} })
      .then((errand) => errand.list({ limit: 1 }))
      .then(([run]) => console.log(run.status), (error) => console.log(error.code, error.message));`;
  const stdin = { contents, resolveDir: folder };
  const run = async (node, file, cwd, env = { PATH }) => {
    const { stdout, stderr } = await start([file], { cwd, env, command: [node] }).done;
    return stdout + stderr;
  };
  for (const [format, name] of Object.entries({ esm: "main.mjs", cjs: "main.cjs" })) {
    const [inside, outside] = [join(folder, "dist", name), join(elsewhere, name)];
    const { warnings } = await build({ stdin, format, outfile: inside, bundle: true, minify: true, platform: "node" });
    expect(warnings).toEqual([]);
    cpSync(inside, outside);
    expect(await run(process.execPath, inside, elsewhere)).toBe("accepted\n");
    expect(await run("node", outside, folder)).toBe("accepted\n");
    const lost = await run(process.execPath, outside, elsewhere, { PATH: "" });
    expect(lost).toMatch(/^ERRAND_CONNECTION .*Install errand with npm/);
  }
}
