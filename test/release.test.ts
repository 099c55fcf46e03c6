import { cpSync, globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { filesFor, KEY, script } from "./release/scenario.js";
import { restoreStreams } from "./release/streams.js";
import { startModelServer } from "./support/model-server.ts";
import { start, writeFiles } from "./support/project.ts";
import { missingFrom } from "./support/surface/missing.ts";

const releases = globSync("release/*/streams.json", { cwd: import.meta.dirname }).map(dirname);
const surface = readFileSync(join(import.meta.dirname, "surface.txt"), "utf8");

describe.each(releases)("%s", async (release) => {
  const fixture = join(import.meta.dirname, release);
  const project = join(mkdtempSync(join(tmpdir(), "errand-test-")), "trees");
  const home = join(project, ".errand");
  const server = await startModelServer((request) =>
    script(request.last.includes("AGAIN") ? { ...request, step: 2 } : request),
  );

  const read = (name) =>
    readFileSync(join(fixture, name), "utf8").replaceAll("$PROJECT", project).replaceAll("$SERVER", server.url);
  const errand = (...args) => start(args, { cwd: project, env: { TEST_KEY: KEY } }).done;
  const json = async (...args) => (await errand(...args, "--json")).json;
  const stored = () => {
    using database = new DatabaseSync(join(home, "results.db"));
    return database
      .prepare("SELECT name FROM trees ORDER BY name")
      .all()
      .map(({ name }) => name);
  };

  beforeAll(async () => {
    writeFiles(project, { ...filesFor(server.url), "recording.json": read("recording.json") });
    await restoreStreams(home, JSON.parse(read("streams.json")));
    cpSync(join(fixture, "results.db"), join(home, "results.db"));
  });
  afterAll(async () => {
    await errand("down");
    await server.close();
    rmSync(dirname(project), { recursive: true });
  });

  test("nothing is gone from the public surface", () => {
    expect(missingFrom(surface, read("surface.txt"))).toEqual([]);
  });

  test.each(Object.entries(JSON.parse(read("printed.json"))))("errand %s prints what it did", async (command, then) => {
    const now = await json(...command.split(" "));
    // A request must be the same to the byte. Other JSON may gain fields.
    if (command.endsWith("--request")) expect(JSON.stringify(now)).toBe(JSON.stringify(then));
    else expect(now).toMatchObject(then);
  });

  test("the memory and the stored records are whole", async () => {
    expect((await errand("memory", "read", "trees", "notes.md")).stdout).toBe("Names are in bold.\n");
    expect(stored()).toEqual(["Ash", "Elm"]);
    expect(server.requests).toEqual([]);
  });

  test("a stopped run and a rejected run go on, and pay only for their next step", async () => {
    const resumed = { status: "accepted", usd: 0.0068, warnings: [] };
    expect(await json("resume", "stopped", "--set", "limits.steps=5")).toMatchObject(resumed);
    expect(await json("resume", "rejected", "--set", "limits.repairs=1")).toMatchObject(resumed);
    expect(await json("result", "stopped")).toEqual([{ name: "Ash" }, { name: "Elm" }]);
  });

  test("a follow-up and a fork go on from a run, and the follow-up outlives that run", async () => {
    const { id } = await json("show", "rejected");
    const sent = () => JSON.stringify(server.requests.at(-1).body.messages).slice(0, -1);
    const fork = await json("fork", "accepted", "--step", "1");
    expect(fork).toMatchObject({ status: "accepted", usd: 0.0034, from: { step: 1 } });
    expect(await json("result", fork.id)).toEqual([{ name: "Ash" }, { name: "Elm" }]);

    const { messages } = await json("log", id, "--agent", "parent", "--step", "2", "--request");
    const followUp = await json("continue", id, "AGAIN", "--set", "limits.usd=0");
    await errand("rm", id);
    expect(await json("resume", followUp.id, "--set", "limits.usd=1")).toMatchObject({
      status: "accepted",
      from: { run: id },
    });
    expect(sent()).toContain(JSON.stringify(messages).slice(0, -1));
  });

  test("a waiting run hears its answer", async () => {
    await errand("answer", (await json("show", "waiting")).inbox[0].id, "Rowan");
    expect(await json("resume", "waiting")).toMatchObject({ answer: expect.stringContaining("Rowan"), usd: 0.0068 });
  });

  test("a half-approved run makes only the call that was left", async () => {
    await errand("approve", (await json("show", "refunds")).inbox[0].id);
    expect(await json("resume", "refunds")).toMatchObject({ status: "unchecked", answer: "Both are paid." });
    expect(readFileSync(join(project, "ledger"), "utf8")).toBe("20\n");
  });

  test("a stopped batch remembers what it spent, and runs its last item", async () => {
    expect(await errand("resume", "batch", "--budget", "0.101")).toMatchObject({ code: 1 });
    expect(await errand("resume", "batch", "--budget", "1")).toMatchObject({ code: 0 });
    expect(await json("show", "batch")).toMatchObject({ status: "accepted", counts: { accepted: 3 }, usd: 0.0204 });
  });

  test("the saved script serves another page", async () => {
    const run = await json("run", "script.yaml", "--input", "page.html=pages/2.html");
    expect(run).toMatchObject({ status: "accepted", reused: true, usd: 0 });
    expect(await json("result", run.id)).toEqual([{ name: "Oak" }]);
  });

  test("the recording replays, into the same table", async () => {
    await errand("memory", "rm", "trees");
    const run = await json("run", "accepted.yaml", "--replay", "recording.json");
    expect(run).toMatchObject({ status: "accepted", replayed: true, usd: 0.0136, warnings: [] });
    expect(stored()).toEqual(["Ash", "Elm"]);
  });
});

test("a removal from the surface is noticed, and an addition is not", () => {
  const before =
    '## A\n\nerrand run <task>\n  --json\nerrand show <run>\n  --json\n## B\n\nusd: number\nkind: "a" | "b"\n';
  const grown = before.replace('"b"', '"c" | "b"').replace("<task>", "<task> [more]\n  --new");
  expect(missingFrom(grown, before)).toEqual([]);
  const shrunk = before.replace("  --json\n", "").replace("usd", "agents[].usd").replace(' | "b"', "");
  expect(missingFrom(shrunk, before)).toEqual(["A, errand run: --json", "B: usd: number", 'B: kind: "a" | "b"']);
});
