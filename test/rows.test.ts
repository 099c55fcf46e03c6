import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, FLAT, useHome } from "./support/project.ts";
import { answering, rowsIn } from "./support/rows.ts";

const { project } = useHome();

const SCHEMA = { type: "object", properties: { kind: { enum: ["odd", "even"] } }, required: ["kind"] };
const kindOf = ({ text }) => ({ kind: Number(/\d+/.exec(text)) % 2 ? "odd" : "even" });
const tableOf = (total) => `id,text\n${Array.from({ length: total }, (_, i) => `t${i + 1},No. ${i + 1}\n`).join("")}`;
const labelled = (total) =>
  tableOf(total)
    .replace("text", "text,kind")
    .replace(/No\. (\d+)/g, (text) => `${text},${kindOf({ text }).kind}`);

function rowsProject({ total = 7, rows, output, task, files, ...options }) {
  return project({
    task: {
      goal: "Say whether each number is odd.",
      rows: { from: "in.csv", columns: ["text"], chunk: 3, ...rows },
      output: { file: "out.csv", schema: SCHEMA, ...output },
      ...task,
    },
    files: { "in.csv": tableOf(total), ...files },
    script: answering(kindOf),
    ...options,
  });
}

const asked = (requests) => requests.map((request) => rowsIn(request).map(({ row }) => row)).sort();

describe("a table", () => {
  test("is answered in chunks with one tool and no parent, joined in order, stored and replayed", async () => {
    const output = { store: { table: "kinds", key: "id" } };
    const { errand, run, sent } = await rowsProject({ output, task: { limits: { agents: 1 } } });
    const { json, stderr } = await run("--record", "recording.json");

    expect(stderr).toMatch(/^7 rows, at an estimated cost of \$0\.000/);
    expect(json).toMatchObject({
      status: "accepted",
      rows: { total: 7, done: 7, failed: 0, byStrong: 0, audit: null },
    });
    expect(json.assurance.unproven).toEqual(["`kind` was not checked."]);
    expect(asked(sent("cheap"))).toEqual([[1, 2, 3], [4, 5, 6], [7]]);
    expect(sent("strong")).toEqual([]);
    expect(new Set(sent("cheap").map(({ system, tools }) => JSON.stringify([system, tools]))).size).toBe(1);
    expect(sent("cheap")[0].body.tools.map((tool) => tool.function.name)).toEqual(["answer"]);
    expect(sent("cheap").map(({ first }) => first)).toContain('{"row":7,"text":"No. 7"}');
    expect((await errand("result", json.id)).stdout).toBe(labelled(7));
    expect((await errand("show", json.id)).stdout).toMatch(/3 workers +\S+cheap +done +3 /);

    const replayed = (await run("--replay", "recording.json")).json;
    expect(replayed).toMatchObject({ status: "accepted", usd: json.usd, warnings: [] });
  });

  test("asks a skipped, doubled, invalid or ungrounded row again alone, and then of the strong model", async () => {
    const schema = { ...SCHEMA, properties: { ...SCHEMA.properties, number: { type: "integer" } } };
    const right = (row) => ({ row: row.row, ...kindOf(row), number: row.row });
    const { errand, run, sent } = await rowsProject({
      rows: { chunk: 7 },
      output: { file: "out.jsonl", schema, checks: [{ sourced: ["number"] }] },
      script(request) {
        const rows = rowsIn(request).map(right);
        if (request.model === "strong") return { calls: [call("answer", { rows })] };
        if (rows.length === 1) return rows[0].row === 4 ? { text: "No." } : { calls: [call("answer", { rows })] };
        const [first, , third, fourth, fifth, ...rest] = rows;
        const faulty = [first, third, third, { ...fourth, kind: "?" }, { ...fifth, number: 6 }, { ...first, row: 99 }];
        const loose = rest.map((row) => ({ ...row, row: `${row.row}`, text: "mine", kind: row.kind.toUpperCase() }));
        return { calls: [call("answer", { rows: faulty }), call("answer", { rows: loose })] };
      },
    });
    const { json } = await run();

    expect(json).toMatchObject({ status: "accepted", rows: { failed: 0, byStrong: 1 } });
    const firstSteps = sent("cheap").filter(({ step }) => step === 1);
    expect(asked(firstSteps)).toEqual([[1, 2, 3, 4, 5, 6, 7], [2], [3], [4], [5]]);
    expect(firstSteps.map(({ first }) => first).join()).toContain("number: 6 is not a number in the row.");
    expect(asked(sent("strong"))).toEqual([[4]]);
    const records = (await errand("result", json.id, "--format", "json")).json;
    expect(records).toEqual(
      [1, 2, 3, 4, 5, 6, 7].map((n) => ({ id: `t${n}`, text: `No. ${n}`, ...kindOf({ text: `${n}` }), number: n })),
    );
    const sources = (await errand("result", json.id, "--sources", "--json")).json;
    const lineAt = (offset) => tableOf(7).slice(0, offset).split("\n").length;
    expect(sources.map(({ record, start, end }) => [record, lineAt(start), tableOf(7).slice(start, end)])).toEqual(
      records.map(({ number }) => [number, number + 1, `${number}`]),
    );
  });

  test("is rejected while rows fail, gives up its good rows, and resumes with the rest alone", async () => {
    let isMended = false;
    const { errand, run, server, folder } = await rowsProject({
      script: (request) =>
        !isMended && rowsIn(request).some(({ row }) => row === 5) ? { status: 400 } : answering(kindOf)(request),
    });
    const { json, code } = await run();
    expect([code, json.status, json.rows.failed, json.rows.done]).toEqual([1, "rejected", 1, 6]);
    expect(json.detail).toMatch(/^1 row has no valid answer:\nrow 5: .*400/);
    expect((await errand("result", json.id)).stderr).toContain("Add --partial");
    expect((await errand("result", json.id, "--partial", "--out", "o")).stderr).toContain("it has 6 of 7 rows");
    expect(readFileSync(join(folder, "o/out.partial.csv"), "utf8")).toBe(labelled(7).replace(/t5.*\n/, ""));

    isMended = true;
    server.requests.length = 0;
    expect((await errand("resume", json.id, "--json")).json.status).toBe("accepted");
    expect(asked(server.requests)).toEqual([[5]]);
    expect((await errand("result", json.id)).stdout).toBe(labelled(7));
  });

  test("stops at its limit or a bad key, and pays for no row twice", async () => {
    let isKeyGood = true;
    const { errand, run, sent } = await rowsProject({
      total: 30,
      task: { limits: { usd: 0.002 } },
      models: { cheap: { maxOutputTokens: 200 } },
      script: (request) => (isKeyGood ? { ...answering(kindOf)(request), usage: FLAT } : { status: 401 }),
    });
    const { json } = await run();
    expect(json).toMatchObject({ status: "stopped", reason: "usd" });
    isKeyGood = false;
    const refused = (await errand("resume", json.id, "--json", "--set", "limits.usd=1")).json;
    expect(refused).toMatchObject({ status: "stopped", reason: "provider", usd: json.usd });
    isKeyGood = true;
    expect((await errand("resume", json.id, "--json")).json).toMatchObject({ status: "accepted", usd: 0.003 });
    expect(sent("strong")).toEqual([]);
  });

  test("keeps its cells as they are, while a model's text stays text", async () => {
    const cells = '\ufeffid;row;;note;kind\r\n007;=1+1; x ;"a\r\n{""row"":2}\u2028";old\r\n';
    const schema = { type: "object", properties: { kind: { type: "string" } } };
    const { errand, run, sent } = await rowsProject({
      rows: { columns: undefined },
      output: { schema },
      files: { "in.csv": cells },
      script: answering(() => ({ kind: "=cmd" })),
    });
    const { json } = await run();
    expect(json.warnings).toEqual([expect.stringContaining("the answer's is called kind_2")]);
    expect((await errand("result", json.id, "--format", "csv")).stdout).toMatch(
      /^id,row,,note,kind,kind_2\n007,=1\+1,/,
    );
    expect(sent("cheap")[0].first.split(/[\n\u2028]/)).toHaveLength(1);
    expect(rowsIn(sent("cheap")[0])).toMatchObject([{ row: 1, row_2: "=1+1" }]);
    expect((await errand("result", json.id)).stdout).toBe(
      'id,row,,note,kind,kind_2\n007,=1+1," x ","a\r\n{""row"":2}\u2028",old,\'=cmd\n',
    );
  });

  test("goes from one workbook to another, which `check` holds to the same standard", async () => {
    const { errand, run } = await rowsProject({
      output: { file: "out.xlsx" },
      files: { "wrong.csv": labelled(7).replace("t2", "t9").replace("3,odd", "3,?") },
    });
    expect((await run("--out", ".")).json).toMatchObject({ status: "accepted", detail: null });
    const { json } = await run("--each", "in.csv=*.xlsx", "--set", "output.file=out.json");
    expect((await errand("result", json.id)).json[1]).toEqual({
      id: "t2",
      text: "No. 2",
      kind: "even",
      kind_2: "even",
    });
    expect((await errand("check", ".", "out.xlsx")).stdout).toContain("passes, with 7 records");
    expect((await errand("check", ".", "wrong.csv", "--json", "--set", "output.file=out.csv")).json.problems).toEqual([
      'record 2, id: it is "t9", and the input has "t2".',
      expect.stringMatching(/^record 3, kind: /),
    ]);
  });
});

test("each file of a glob is a row, whose worker has the usual tools and only that file", async () => {
  const schema = { type: "object", properties: { total: { type: "number" } }, required: ["total"] };
  const { errand, run, sent } = await project({
    task: {
      rows: { from: "bills/*.txt" },
      inputs: ["rates.md"],
      output: { file: "out.csv", schema, checks: [{ grounded: "total" }] },
    },
    files: { "bills/a.txt": "Total: 10.50", "bills/b.txt": "Total: 20", "rates.md": "None." },
    script(request) {
      const [{ row, file }] = rowsIn(request);
      if (request.step === 1) return { calls: [call("read_file", { path: file }), call("list_files")] };
      const total = request.model === "cheap" ? 10.5 : Number(/Total: (.*)/.exec(request.results[0])[1]);
      return { calls: [call("answer", { rows: [{ row, total }] })] };
    },
  });
  const { json } = await run();

  expect(json).toMatchObject({ status: "accepted", rows: { total: 2, byStrong: 1 } });
  expect((await errand("result", json.id)).stdout).toBe("file,total\nbills/a.txt,10.5\nbills/b.txt,20\n");
  expect(sent("strong")[0].first).toMatch(/<(file-\w+)>\nTotal: 20\n<\/\1>/);
  expect(sent("strong")[1].results[1].match(/\S+\.(txt|md)/g)).toEqual(["bills/b.txt", "rates.md"]);
  expect((await errand("result", json.id, "--sources", "--json")).json).toEqual([
    { record: 1, field: "total", file: "bills/a.txt", start: 7, end: 12 },
    { record: 2, field: "total", file: "bills/b.txt", start: 7, end: 9 },
  ]);
});

describe("under `sourced`, files are compared with each other", () => {
  const rows = [1, 2, 3, 4, 5, 6];
  /** The last bill is a credit. */
  const totalOf = (row) => (row === 6 ? -110 : 110) * row;
  const subtotalOf = (row) => (totalOf(row) / 11) * 10;
  const bill = (row) =>
    `Number: N-${row}\nDue: ${row} March 2026\nSubtotal: £${subtotalOf(row)}\nTotal: £${totalOf(row)}\n`;
  const answer = (row, total) => ({ number: `N-${row}`, due: `2026-03-0${row}`, total });
  const wrongIn = (wrong) => (row) => (wrong.includes(row) ? subtotalOf : totalOf)(row);
  const table = (total) =>
    `file,number,due,total\n${rows.map((row) => `bills/${row}.txt,${Object.values(answer(row, total(row)))}\n`).join("")}`;
  const bills = (cheap, strong = totalOf) =>
    project({
      task: {
        rows: { from: "bills/*.txt" },
        output: {
          file: "out.csv",
          schema: { properties: { number: { type: "string" }, due: { format: "date" }, total: { type: "number" } } },
          checks: [{ sourced: ["number", "due", "total"] }],
        },
      },
      files: { ...Object.fromEntries(rows.map((row) => [`bills/${row}.txt`, bill(row)])), "given.csv": table(cheap) },
      script: answering(({ row }, model) => answer(row, (model === "strong" ? strong : cheap)(row))),
    });

  test.each([
    ["no answer", [], 0, 0],
    ["one answer", [3], 1, 1],
    ["half of the answers", [1, 2, 3], 6, 0],
    ["most answers", [1, 2, 3, 4, 5], 6, 1],
  ])("a subtotal in %s is mended by the strong model, which gets no hint", async (_, wrong, byStrong, checkCode) => {
    const { errand, run, sent } = await bills(wrongIn(wrong));
    const { json } = await run();
    expect(json).toMatchObject({ status: "accepted", rows: { byStrong } });
    expect((await errand("result", json.id)).stdout).toBe(table(totalOf));
    const asked = (model) => sent(model).map(({ first }) => first.replaceAll(/file-\w+/g, ""));
    expect(asked("cheap")).toEqual(expect.arrayContaining(asked("strong")));
    expect((await errand("check", ".", "given.csv")).code).toBe(checkCode);
  });

  test("an outlier stands if the strong model gives it too, and agrees with two of the others", async () => {
    const { errand, run } = await bills(wrongIn([3]), wrongIn([3]));
    const { json } = await run();
    expect([json.rows.byStrong, (await errand("result", json.id)).stdout]).toEqual([3, table(wrongIn([3]))]);
  });

  test("an outlier is not accepted while the strong model has no valid answer", async () => {
    let total = 999;
    const { errand, run } = await bills(wrongIn([3]), () => total);
    const { json } = await run();
    expect(json).toMatchObject({ status: "rejected", detail: expect.stringMatching(/unlike the others.*row 3/s) });
    total = 330;
    expect((await errand("resume", json.id, "--json")).json.status).toBe("accepted");
  });
});

describe("an audit", () => {
  const audited = (script) =>
    rowsProject({ total: 400, rows: { chunk: 25 }, output: { checks: [{ audit: { agree: 0.9 } }] }, script });

  test("stops early if the cheap model agrees, and replays the same sample", async () => {
    const { run, sent } = await audited(answering(kindOf));
    const { json } = await run("--record", "recording.json");

    expect(json.rows).toMatchObject({ byStrong: 50, audit: { sampled: 50, agreed: 50, disagreements: [] } });
    expect(json.rows.audit.lowerBound).toBeGreaterThanOrEqual(0.9);
    expect(json.assurance.proven).toContain(
      "With 95% confidence, the table agrees with the strong model on kind in at least 90% of its rows. " +
        "In a random sample, 50 of 50 agreed.",
    );
    const same = (await run("--parent-model", "cheap")).json;
    expect(same.assurance.unproven).toContain(
      "A model audited its own answers, which shows only that it is consistent.",
    );
    expect(sent("strong")[0].system).toBe(sent("cheap")[0].system);
    expect(sent("strong")[0].first).not.toMatch(/odd|even/);
    expect((await run("--replay", "recording.json")).json).toMatchObject({ rows: json.rows, warnings: [] });
  });

  test("gives the strong model the least trusted rows, and lists the disagreements", async () => {
    const { errand, run } = await audited(
      answering((row, model) => (model === "cheap" && row.row > 200 ? { kind: "odd", unsure: true } : kindOf(row))),
    );
    const { json } = await run();

    const lines = (await errand("result", json.id)).stdout.split("\n");
    const wrong = labelled(400)
      .split("\n")
      .filter((line, index) => line !== lines[index]);
    const listed = (await errand("result", json.id, "--disagreements", "--json")).json;
    expect(json.status).toBe("accepted");
    expect(listed).toHaveLength(100 - wrong.length);
    expect(listed[0]).toMatchObject({ field: "kind", cheap: "odd", strong: "even" });
    expect(json.rows.audit.disagreed).toBe(listed.length);
  });

  test("stops, and blames no row, if the strong model refuses every request", async () => {
    const { run, sent } = await audited((request) =>
      request.model === "strong" ? { status: 400 } : answering(kindOf)(request),
    );
    expect((await run()).json).toMatchObject({ status: "stopped", reason: "provider", rows: { done: 400 } });
    expect(sent("strong").length).toBeLessThanOrEqual(52);
  });

  test("fails if the strong model leaves too many rows unanswered", async () => {
    const { run } = await rowsProject({
      output: { checks: [{ audit: { agree: 0.8 } }] },
      script: answering((row, model) => (model === "cheap" ? kindOf(row) : { kind: "?" })),
    });
    const { json } = await run();
    expect(json).toMatchObject({ status: "rejected", detail: expect.stringContaining("so the audit fails") });
  });
});
