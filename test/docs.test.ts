import { execFileSync } from "node:child_process";
import { cpSync, existsSync, globSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { createProgram } from "../packages/cli/src/program/index.ts";
import { Config, Pipeline, Task } from "../packages/protocol/src/index.ts";
import { abilities } from "../packages/sandbox/src/native/abilities.ts";
import { call, ROOT, start, steps, useHome, writeFiles } from "./support/project.ts";

const { home, project } = useHome();
const PAGES = globSync(["README.md", "docs/*.md"], { cwd: ROOT }).sort();
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const blocks = (page, opening) =>
  Array.from(read(page).matchAll(new RegExp(`${opening}\n(.*?)\`\`\``, "gs")), ([, code]) => code);
const { lacks } = await abilities();
if (lacks.python) console.warn(`Skipping the README's commands: ${lacks.python}`);

test.skipIf(lacks.python)(
  "the README's keyless commands run as written, and stay on their recordings",
  { timeout: 300_000 },
  async () => {
    const folder = join(dirname(home), "clone");
    for (const file of execFileSync("git", ["ls-files", "-co", "--exclude-standard", "examples"], {
      cwd: ROOT,
      encoding: "utf8",
    })
      .trim()
      .split("\n"))
      cpSync(join(ROOT, file), join(folder, file));
    mkdirSync(join(folder, "bin"));
    symlinkSync(join(ROOT, "bin/errand.js"), join(folder, "bin/errand"));
    const commands = blocks("README.md", "example: run -->\\s*```sh");
    writeFiles(folder, { "all.sh": commands.join("\n") });

    // `script` gives them a terminal, at which the one approval is typed.
    const { code, stdout } = await start([], {
      cwd: folder,
      env: { ERRAND_HOME: home, TERM: "dumb", NO_COLOR: "1", PATH: join(folder, "bin") + delimiter + process.env.PATH },
      command: ["script", "-qec", "bash -e all.sh", "/dev/null"],
      input: "y\n",
    }).done;
    expect(code, stdout).toBe(0);
    expect(stdout).not.toMatch(/left the recording|warning/);
    expect(stdout).toMatch(
      /is sound.*6 records in invoices.xlsx.*95% confidence.*\+\+\+ b\/.*ledger.js.*2 stages, 2 accepted.*A saved script made it.*needs approval for refund.*2 records in replies/s,
    );
    expect(readFileSync(join(folder, "examples/inquiries/ledger.jsonl"), "utf8").match(/"refund"/g)).toHaveLength(2);
    expect(existsSync(join(folder, "report/report.html"))).toBe(true);
  },
);

test("the manual's tool takes one file and two lines of config", async () => {
  const [module] = blocks("docs/tools.md", "example: tool -->\\s*```ts");
  const { run, sent } = await project({
    task: { tools: ["shop"] },
    files: { "shop.ts": module },
    config: parse(blocks("docs/tools.md", "```yaml")[0]),
    script: steps({ strong: [[call("refund", { order: "1", usd: 20 })], [call("refund", { order: "2", usd: 40 })]] }),
  });
  expect((await run()).json.inbox).toMatchObject([{ arguments: { order: "2" } }]);
  expect(sent("strong")[1].last).toBe("Refunded $20 for order 1.");
});

test.each(PAGES)("%s names only commands, flags, keys and pages that exist", (page) => {
  const program = createProgram();
  const code = [
    ...blocks(page, "```sh"),
    ...(read(page)
      .replaceAll(/```.*?```/gs, "")
      .match(/(?<=`)errand [^`]+(?=`)/g) ?? []),
  ];
  for (const line of code.flatMap((text) => text.match(/^errand [a-z][^#|>\n]*/gm) ?? [])) {
    const command = program.commands.find((one) => one.name() === line.split(" ")[1]);
    expect(command, line).toBeDefined();
    const known = ["--help", ...[...program.options, ...command.options].map(({ long }) => long)];
    expect(known, line).toEqual(expect.arrayContaining(line.match(/--[a-z-]+/g) ?? []));
  }

  for (const yaml of blocks(page, "```yaml").map((text) => parse(text))) {
    const readings = [
      Config.safeParse(yaml),
      Pipeline.safeParse(yaml),
      ...[yaml, { output: yaml }, { output: { checks: yaml } }].map((part) => Task.safeParse({ goal: "g", ...part })),
    ];
    expect(
      readings.some(({ success }) => success),
      JSON.stringify(yaml),
    ).toBe(true);
  }

  for (const [link, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
    const target = path ? join(dirname(page), path) : page;
    expect(existsSync(join(ROOT, target)), link).toBe(true);
    if (!anchor) continue;
    const headings = read(target)
      .match(/(?<=^#+ ).*/gm)
      .map((title) =>
        title
          .toLowerCase()
          .replaceAll(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    expect(headings, link).toContain(anchor);
  }
});

test("bash completes commands, subcommands and flags, and leaves the rest to the file names", async () => {
  const { stdout: script } = await start(["completion", "bash"], { cwd: ROOT }).done;
  const complete = (...words) => {
    const call = `COMP_WORDS=(errand "$@"); COMP_CWORD=$#; _errand; echo "\${COMPREPLY[*]}"`;
    return execFileSync("bash", ["-c", `${script}\n${call}`, "bash", ...words], { encoding: "utf8" }).trim();
  };
  expect([complete("resu"), complete("memory", "l"), complete("run", "x", "--pa"), complete("run", "")]).toEqual([
    "resume result",
    "list",
    "--parent-model",
    "",
  ]);
  const values = [
    ["--config", "a", "--json", "ru"],
    ["init", "--template", "i"],
    ["serve", "v"],
    ["runs", "--status", "st"],
  ];
  expect(values.map((words) => complete(...words))).toEqual(["run runs", "invoices", "validator", "stopped"]);
});

test("every command's help has an example", () => {
  const all = (parent) => parent.commands.flatMap((command) => [command, ...all(command)]);
  const program = createProgram();
  for (const command of all(program).filter((one) =>
    one.parent.createHelp().visibleCommands(one.parent).includes(one),
  )) {
    let help = "";
    command
      .configureOutput({
        writeOut: (text) => {
          help += text;
        },
      })
      .outputHelp();
    expect(help, command.name()).toMatch(/Example:\n {2}errand /);
  }
});
