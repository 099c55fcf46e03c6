import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { afterAll, beforeEach, expect, test } from "vitest";
import { storeProblems } from "../rows.ts";
import { saveRecords } from "../store.ts";

const folder = mkdtempSync(join(tmpdir(), "errand-store-"));
afterAll(() => rmSync(folder, { recursive: true }));

let path = "";
let serial = 0;
beforeEach(() => {
  path = join(folder, `${serial++}.db`);
});

const storeOf = (key = ["id"], table = "jobs") => ({ database: "default", table, key });
const save = (records, job = {}) =>
  saveRecords({ url: `sqlite:${path}`, store: storeOf(), records, receipt: `${serial++}`, ...job });

function withDatabase(action) {
  const database = new DatabaseSync(path);
  try {
    return action(database);
  } finally {
    database.close();
  }
}
const exec = (sql) => withDatabase((database) => database.exec(sql));
const rows = (sql = "SELECT * FROM jobs") => withDatabase((database) => database.prepare(sql).all().map(Object.values));

test("gives each field a column and keeps each value's type", async () => {
  const values = ["007", 7, 0.1, 1e300, 2 ** 53 - 1, true, null, { a: [1] }, ""];
  expect(await save(values.map((v, id) => ({ id, v })))).toEqual({ kind: "passed", records: 9 });
  expect(rows("SELECT v, typeof(v) FROM jobs")).toEqual([
    ["007", "text"],
    [7, "integer"],
    [0.1, "real"],
    [1e300, "real"],
    [2 ** 53 - 1, "integer"],
    [1, "integer"],
    [null, "null"],
    ['{"a":[1]}', "text"],
    ["", "text"],
  ]);
});

test("takes any name for a name", async () => {
  const records = JSON.parse('[{"a\\"b; --": 1, "__proto__": 2, "select": 3, "": 4, "?": 5}, {"a\\"b; --": 6}]');
  expect((await save(records, { store: storeOf(['a"b; --'], 'my "jobs".x') })).kind).toBe("passed");
  expect(rows('SELECT "a""b; --", __proto__ AS p, "select", "" AS e, "?" FROM "my ""jobs"".x"')).toEqual([
    [1, 2, 3, 4, 5],
    [6, null, null, null, null],
  ]);
});

test("appends records that have a field called rowid", async () => {
  expect(
    (
      await save(
        [
          { rowid: 5, n: 1 },
          { rowid: 5, n: 2 },
        ],
        { store: storeOf([]) },
      )
    ).kind,
  ).toBe("passed");
  expect(rows("SELECT n FROM jobs")).toEqual([[1], [2]]);
});

test("appends to a table without a rowid", async () => {
  exec("CREATE TABLE jobs (id PRIMARY KEY) WITHOUT ROWID");
  expect((await save([{ id: "a" }], { store: storeOf([]) })).kind).toBe("passed");
  expect(rows()).toEqual([["a"]]);
});

test.each([
  ["(id, code INTEGER)", 'record 2: "code" was written as "007" but read back as 7'],
  ["(id, code, owner NOT NULL)", "NOT NULL constraint failed: jobs.owner"],
  ["(id COLLATE NOCASE, code)", 'record 1: "id" was written as "a" but read back as "A"'],
  ["(id, code); CREATE TRIGGER t AFTER INSERT ON jobs BEGIN DELETE FROM jobs; END", "was gone"],
  ["(id, code); CREATE TRIGGER t BEFORE INSERT ON jobs BEGIN SELECT RAISE(IGNORE); END", "discarded"],
])("leaves nothing behind in a table that does not fit: %s", async (definition, words) => {
  exec(`CREATE TABLE jobs ${definition}`);
  const before = rows("SELECT sql FROM sqlite_schema");
  const records = [
    { id: "a", code: "1", added: 1 },
    { id: "A", code: "007" },
  ];
  expect(await save(records)).toEqual({ kind: "broken", message: expect.stringContaining(words) });
  expect(rows()).toEqual([]);
  expect(rows("SELECT sql FROM sqlite_schema")).toEqual(before);
});

test("names a file that cannot be used", async () => {
  writeFileSync(path, "not a database, but long enough to be taken for the header of one");
  expect((await save([])).message).toContain("file is not a database");
  expect((await save([], { url: `sqlite:${join(folder, "none", "a.db")}` })).message).toContain("a folder that exists");
});

test("waits for a lock without blocking whoever holds it, and gives up in the end", async () => {
  const holder = new DatabaseSync(path);
  holder.exec("BEGIN EXCLUSIVE");
  const patient = save([{ id: 1 }]);
  expect((await save([{ id: 2 }], { lockWaitMs: 50 })).message).toContain("stayed locked");
  holder.close();
  expect((await patient).kind).toBe("passed");
  expect(rows()).toEqual([[1]]);
});

test("blames the output for records that no table could hold", async () => {
  const records = [{ id: 1 }, 5, { id: null }, { id: true }, { id: "1", ID: 2 }];
  const problems = [
    "record 2: 5 is not an object, so it cannot be saved as a row.",
    "record 3, id: it is the table's key, so give it a value.",
    "record 4, id: true is also the key of record 1. Keep one of them.",
    'The fields "id" and "ID" would share a column. Use one spelling, or rename one.',
  ];
  expect(storeProblems(storeOf(), records)).toEqual(problems);
  expect(await save(records)).toEqual({ kind: "failed", problems });
  expect(storeProblems(storeOf(["constructor"]), Array(50).fill({})).at(-1)).toBe("and 40 more");
});
