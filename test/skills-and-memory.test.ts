import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { publicData } from "./support/data.ts";
import { extendsIt } from "./support/long-run.ts";
import { call, DONE, gate, ROOT, start, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const published = publicData("skills");
const skill = (name, body = "BODY") => `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}`;
const write = (path, content) => call("write_file", { path, content });
const END = { text: "Done." };

test.skipIf(!published)("every published skill loads as its authors wrote it", async () => {
  const names = readdirSync(published);
  const { run, server } = await project({
    script: steps({ strong: [...names.map((name) => [call("load_skill", { name })]), END] }),
  });
  const { json, stderr } = await run("--set", `skills=[${published}]`, "--set", "context.policy=full");
  expect(json.status).toBe("unchecked");
  expect(stderr.match(/warning: .*/g)).toEqual([expect.stringContaining("board-prep has no front matter")]);
  const { system } = server.requests[0];
  for (const [index, name] of names.entries()) {
    const text = readFileSync(join(published, name, "SKILL.md"), "utf8").replaceAll("\r\n", "\n");
    const body = text.replace(/^---\n.*?\n---\n/s, "").trim();
    expect(system).toContain(`\n- ${name}: `);
    expect(server.requests[index + 1].last.slice(0, 20_000), name).toBe(body.slice(0, 20_000));
  }
  expect(system).toContain(
    readFileSync(join(published, "compose-animations/SKILL.md"), "utf8").match(/^description: (.*)/m)[1],
  );
  expect(system).toContain("- competitor-analysis: Analyze competitors in a given market segment. Trigger on: ");
  expect(server.requests[names.indexOf("claude-api") + 1].last).toMatch(
    /It goes on in .skills\/claude-api\/SKILL.md, from offset \d+/,
  );
});

test("a skill loads on demand with the prefix intact, its script runs, a worker gets those passed on, and a broken one is named", async () => {
  const { run, sent, folder } = await project({
    task: { skills: ["skills"], inputs: ["page.html"] },
    files: {
      "skills/own/SKILL.md": `\uFEFF${skill("own").replaceAll("\n", "\r\n")}`,
      "skills/own/logo.png": Buffer.from([0x89, 0, 0xff]),
      "skills/mute/SKILL.md": "---\nname: mute\n---\nBODY",
      "skills/torn/SKILL.md": '---\nname: torn\ndescription: "never closed\n---\nBODY',
      "skills/twin/SKILL.md": skill("own"),
      "page.html": `<ul id="jobs">${'<li class="job">A job</li>'.repeat(4)}</ul>`,
    },
    script: steps({
      strong: [
        [call("load_skill", { name: "own" }), call("delegate", { task: "t", skills: ["extract-records"] })],
        END,
      ],
      cheap: [
        [
          call("load_skill", { name: "own" }),
          call("read_file", { path: ".skills/own/SKILL.md" }),
          call("load_skill", { name: "extract-records" }),
        ],
        [call("run_code", { path: ".skills/extract-records/scripts/outline.js" }), call("list_files")],
        DONE,
      ],
    }),
  });
  cpSync(join(ROOT, "examples/jobs/skills"), join(folder, "skills"), { recursive: true });
  const { stderr } = await run();
  expect(stderr.match(/warning: .*/g)).toEqual(
    ["mute is left out", "torn is left out", "twin/SKILL.md"].map((text) => expect.stringContaining(text)),
  );
  const [lead, worker] = [sent("strong"), sent("cheap")];
  expect([lead[0].system.match(/^- [\w-]+/gm), worker[0].system.match(/^- [\w-]+/gm)]).toEqual([
    ["- extract-records", "- own"],
    ["- extract-records"],
  ]);
  expect([JSON.stringify(lead[0].body).includes("BODY"), lead[1].results[0], extendsIt(lead[1], lead[0])]).toEqual([
    false,
    expect.stringMatching(/^BODY\n.*logo.png \(3 bytes, binary\)/s),
    true,
  ]);
  expect(worker[1].results).toEqual([
    expect.stringContaining('no skill "own"'),
    expect.stringContaining("no file"),
    expect.stringContaining("scripts/outline.js ("),
  ]);
  expect(worker[2].results).toEqual([
    expect.stringContaining("page.html: 4 of #jobs > li.job"),
    expect.stringMatching(/^page.html \S+ bytes\)$/),
  ]);
});

test("a memory outlives its run, is one name's alone, and a person can list, read, edit and delete it", async () => {
  const plays = {
    first: [
      [
        write("memory/notes.md", "likes tea"),
        write("memory/big.txt", "x".repeat(300_000)),
        call("delegate", { task: "t" }),
      ],
      END,
    ],
    later: [
      [call("run_code", { code: "fs.readdirSync('memory')" }), call("read_file", { path: "memory/notes.md" })],
      END,
    ],
  };
  const { run, errand, server, options } = await project({
    task: { memory: "{labels.customer}" },
    script: (request) =>
      steps({ strong: plays[request.first.split("\n")[0]], cheap: [[write("memory/notes.md", "WORKER"), ...DONE]] })(
        request,
      ),
  });
  const as = async (customer, goal) => {
    await run("--label", `customer=${customer}`, "--set", `goal=${goal}`);
    return server.requests.at(-1);
  };
  const ana = "ana.b@example.com/*";
  expect((await as(ana, "first")).results[1]).toMatch(/big.txt was not saved.*256 KB/);
  expect(await as(ana, "later")).toMatchObject({
    first: expect.stringContaining("Memory:\nmemory/notes.md (9 bytes)"),
    results: ["[ 'notes.md' ]", "likes tea"],
  });
  expect((await as("ana.b@example.com", "later")).results).toEqual(["[]", expect.stringContaining("There is no file")]);
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining("--label customer=VALUE") });

  expect((await errand("memory", "--json")).json).toMatchObject([{ name: ana, files: 1 }]);
  await start(["memory", "edit", ana, "notes.md"], {
    ...options,
    env: { ...options.env, VISUAL: "sed -i s/tea/coffee/" },
  }).done;
  expect((await errand("memory", "read", ana, "notes.md")).stdout).toBe("likes coffee");
  await errand("memory", "rm", ana);
  expect(await errand("memory", "list", ana)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("There is no memory"),
  });
});

test("of two runs that write one file at once, both versions are kept, and the later is told", async () => {
  const both = [gate(), gate()];
  const {
    start: begin,
    errand,
    server,
  } = await project({
    task: { memory: "shared" },
    script: steps({
      strong: [
        ({ first }) =>
          both[first[0]]
            .pass()
            .then(() => [write("memory/a.md", `from ${first[0]}`), write(`memory/${first[0]}.md`, "own")]),
        END,
      ],
    }),
  });
  const runs = ["0", "1"].map((goal) => begin("run", ".", "--json", "--set", `goal=${goal}`).done);
  await Promise.all(both.map(({ reached }) => reached));
  for (const { open } of both) open();
  const warnings = (await Promise.all(runs)).flatMap(({ json }) => json.warnings);
  const [copy] = warnings[0].match(/a\.conflict-\w+\.md/);
  expect([warnings.length, server.requests.filter(({ last }) => last.includes(copy)).length]).toEqual([1, 1]);
  expect((await errand("memory", "list", "shared", "--json")).json.map(({ path }) => path)).toEqual([
    "0.md",
    "1.md",
    copy,
    "a.md",
  ]);
  const texts = await Promise.all(
    ["a.md", copy].map(async (path) => (await errand("memory", "read", "shared", path)).stdout),
  );
  expect(texts.sort()).toEqual(["from 0", "from 1"]);
});
