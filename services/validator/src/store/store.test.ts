import { once } from "node:events";
import { connect, createServer } from "node:net";
import { resolve } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { makeCertificates } from "../../../../test/support/proxy.ts";
import { hasPostgres, usePostgres, useSqlite } from "../../test/engines.ts";
import { databaseUrl } from "./databases.ts";
import { reviewStore } from "./review.ts";
import { saveRecords } from "./store.ts";

const storeOf = (key = ["id"], table = "jobs") => ({ database: "shop", urlEnv: "SHOP_URL", table, key });
const passed = (records) => ({ kind: "passed", records });
const like = (words) => expect.stringMatching(words);
const broken = (words) => ({ kind: "broken", message: expect.stringMatching(words) });
const sound = { problems: [], warnings: [] };

const saver = (engine) => (records, job) =>
  saveRecords({ url: engine.url, store: storeOf(), records, receipt: crypto.randomUUID(), ...job });

function reviewer(engine) {
  return (properties, { url = engine.url, store = storeOf() } = {}) => {
    const schema = { type: "array", items: { type: "object", properties, required: Object.keys(properties) } };
    return reviewStore({ file: "out.json", schema, checks: [], store }, { home: "", env: { SHOP_URL: url } });
  };
}

function anyEngine(engine, strict) {
  const { exec, rows, layout } = engine;
  const [save, review] = [saver(engine), reviewer(engine)];

  test("upserts, adds columns and leaves other columns alone", async () => {
    await save([{ id: 1, title: "a", note: "mine" }]);
    expect(await save([{ id: 1, Title: "007", pay: 0.1 }, { id: 2 }])).toEqual(passed(2));
    expect(await rows("SELECT * FROM jobs ORDER BY id")).toEqual([
      [1, "007", "mine", 0.1],
      [2, null, null, null],
    ]);
  });

  test("appends once for each receipt, to a table made for no records", async () => {
    const store = storeOf([]);
    expect(await save([], { store })).toEqual(passed(0));
    for (const receipt of ["a", "a", "b"]) expect(await save([{ n: 5 }, {}], { store, receipt })).toEqual(passed(2));
    expect(await save([{}], { store })).toEqual(passed(1));
    expect(await rows("SELECT count(*), sum(n) FROM jobs")).toEqual([[5, 10]]);
  });

  test("keeps names as names", async () => {
    const [long, table] = ["é".repeat(40), 'My "jobs".x'];
    const record = JSON.parse(
      `{"a\\"b; --": 1, "__proto__": 2, "select": 3, "$1": 4, "cells": 5, "n": 6, "${long}": 7}`,
    );
    const store = storeOf(['a"b; --', long], table);
    for (const _ of [1, 2]) expect(await save([record], { store })).toEqual(passed(1));
    const query = `SELECT "a""b; --", __proto__ AS p, "select", "$1", cells, n, "${long}" FROM "My ""jobs"".x"`;
    expect(await rows(query)).toEqual([[1, 2, 3, 4, 5, 6, 7]]);
    expect((await save([{ id: 1, "a\0": 1 }])).kind).toBe("failed");
    for (const name of ["a\0b", "Errand_Receipts"]) {
      expect(await save([], { store: storeOf([], name) })).toEqual(broken("cannot name the table"));
      expect((await review({}, { store: storeOf([], name) })).problems).toHaveLength(1);
    }
  });

  test("fills an existing table that has other types, defaults and no unique key", async () => {
    await exec(`CREATE TABLE jobs (id TEXT, basePay REAL, open INTEGER, state TEXT NOT NULL DEFAULT 'new');
      INSERT INTO jobs VALUES ('1', 0, 0, 'old')`);
    expect(await review({ id: { type: "integer" }, basePay: { type: "number" }, open: { type: "boolean" } })).toEqual(
      sound,
    );
    expect(
      await save([
        { id: 1, basePay: 7.1, open: true, state: "seen" },
        { id: 2, basePay: 8 },
      ]),
    ).toEqual(passed(2));
    expect(await rows("SELECT * FROM jobs ORDER BY id")).toEqual([
      ["1", 7.1, 1, "seen"],
      ["2", 8, null, "new"],
    ]);
  });

  test.each([
    ["code INTEGER", 'record 2: "code" was written as "007" but read back as "?7'],
    ["code TEXT, owner TEXT NOT NULL", "owner"],
    ["code TEXT CONSTRAINT short CHECK (length(code) < 2)", "short"],
  ])("blames the table, and leaves nothing behind: %s", async (columns, words) => {
    await exec(`CREATE TABLE jobs (id TEXT, ${columns})`);
    const before = await layout();
    for (const store of [storeOf(), storeOf([])]) {
      expect(
        await save(
          [
            { id: "a", code: "1", added: 1 },
            { id: "b", code: "007" },
          ],
          { store },
        ),
      ).toEqual(broken(words));
    }
    expect([await rows("SELECT * FROM jobs"), await layout()]).toEqual([[], before]);
  });

  test("lets several writers make and share tables", async () => {
    const batch = (writer) => Array.from({ length: 2200 }, (_, n) => ({ id: writer * 1000 + n, [`by${writer}`]: 1 }));
    const writers = [0, 1, 2, 3].flatMap((writer) => [
      save(batch(writer)),
      save([{ id: 1 }], { store: storeOf(["id"], "b") }),
    ]);
    expect(await Promise.all(writers)).toEqual(
      Array(4)
        .fill([passed(2200), passed(1)])
        .flat(),
    );
    expect(await rows("SELECT count(*) FROM jobs UNION ALL SELECT count(*) FROM b")).toEqual([[5200], [1]]);
  });

  test("a review finds what cannot fit, and changes nothing", async () => {
    expect(await review({ id: {} })).toEqual(sound);
    await exec(`CREATE TABLE jobs (id TEXT, title INTEGER, pay INTEGER, big INTEGER, owner TEXT NOT NULL,
      twice INTEGER GENERATED ALWAYS AS (pay * 2) STORED) ${strict}`);
    const before = await layout();
    const fields = { title: { type: "string" }, pay: { type: "number" }, big: { type: "string", pattern: "^\\d+$" } };
    expect(await review({ ...fields, twice: {}, fresh: {} })).toEqual({
      problems: [
        /"title" is of type integer, but the schema says string/i,
        /works out "twice"/,
        /value for "owner"/,
      ].map(like),
      warnings: [expect.stringContaining('"pay"')],
    });
    expect(await layout()).toEqual(before);
    await exec("INSERT INTO jobs (id, owner) VALUES ('a', 'me')");
    expect(await review({ id: {} })).toEqual({ problems: [], warnings: [expect.stringContaining('"owner"')] });
  });
}

describe("SQLite", () => anyEngine(useSqlite(), "STRICT"));

describe.skipIf(!hasPostgres)("PostgreSQL", () => {
  const engine = usePostgres();
  const { exec, rows } = engine;
  const [save, review] = [saver(engine), reviewer(engine)];
  const urlWith = (parts) => Object.assign(new URL(engine.url), parts).href;
  anyEngine(engine, "");

  test("gives new columns the types of their values", async () => {
    const record = {
      id: 2 ** 53 - 1,
      text: "a\\'\n😀",
      huge: 1e300,
      yes: true,
      nested: { a: [1] },
      none: null,
      mixed: 1,
    };
    const store = storeOf(["id"], "pg_user");
    expect(await save([record, { id: 1, mixed: "a", nested: "b" }], { store })).toEqual(passed(2));
    expect(await rows("SELECT * FROM public.pg_user WHERE id > 1")).toEqual([Object.values({ ...record, mixed: "1" })]);
  });

  test("gives new columns the types of the schema, so that later records fit", async () => {
    const orNull = (type) => ({ type: [type, "null"] });
    const properties = {
      id: { type: "integer" },
      pay: orNull("number"),
      tags: orNull("array"),
      size: { type: ["number", "string"] },
    };
    const items = { properties, additionalProperties: { anyOf: [{ type: "boolean" }, { type: "null" }] } };
    const output = { file: "out.json", schema: { type: "array", items }, checks: [], store: storeOf() };
    await save([{ id: 1, pay: null, tags: null, size: 5 }], { output });
    await save([{ id: 2, open: null }], { output });
    expect(await save([{ id: 3, pay: 100, tags: ["a"], size: "n/a", open: true }], { output })).toEqual(passed(1));
    expect(await rows("SELECT * FROM jobs WHERE id = 3")).toEqual([[3, 100, ["a"], "n/a", true]]);
  });

  test.each([
    ["numeric(5, 2)", 19.9, 19.999],
    ["varchar(3)", "abc", "abcd"],
    ["char(3)", "ab", "abcd"],
    ["bigint", "9007199254740993", 1.5],
    ["money", 1.5, 1.555],
    ["date", "2026-01-02", "2026-01-02T10:00:00Z"],
    ["timestamp", "2026-01-02T10:00:00Z", "2026-01-02T10:00:00+05:17"],
    ["timestamptz", "2026-01-02T10:00:00+05:00", "soon"],
    ["uuid", "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11", "a"],
    ["text[]", ['a,"b\\', null, "NULL"], { a: 1 }],
    ["json NOT NULL", { a: [1] }, null],
    ["integer GENERATED BY DEFAULT AS IDENTITY", null, "a"],
  ])("a column of %s takes %j, and not %j", async (type, good, bad) => {
    await exec(`CREATE TABLE jobs (id int PRIMARY KEY, v ${type})`);
    expect(await save([{ id: 1, v: good }])).toEqual(passed(1));
    expect(await save([{ id: 1, v: bad }])).toEqual(broken("do not fit"));
  });

  test("notices a trigger that discards or alters a row", async () => {
    await exec(`CREATE TABLE jobs (id text);
      CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN IF NEW.id = 'drop' THEN RETURN NULL; END IF; NEW.id = upper(NEW.id); RETURN NEW; END $$;
      CREATE TRIGGER t BEFORE INSERT ON jobs FOR EACH ROW EXECUTE FUNCTION f()`);
    expect(await save([{ id: "drop" }])).toEqual(broken("was gone"));
    expect(await save([{ id: "drop" }], { store: storeOf([]) })).toEqual(broken("discarded"));
    expect(await save([{ id: "a" }], { store: storeOf([]) })).toEqual(broken('read back as "A"'));
  });

  test("saves a NUL as the mark for a lost character", async () => {
    expect(await save([{ id: "a\0", deep: [{ "b\0": "\0c" }] }, { id: "\\u0000" }])).toEqual(passed(2));
    expect(await rows("SELECT * FROM jobs ORDER BY deep")).toEqual([
      ["a\uFFFD", [{ "b\uFFFD": "\uFFFDc" }]],
      ["\\u0000", null],
    ]);
    expect((await save([{ id: "\0" }, { id: "\uFFFD" }])).problems).toEqual([like("also the key")]);
  });

  test("appends through a view with no key, and reads back through it", async () => {
    await exec(`CREATE TABLE base (id int, pay numeric(5, 2), tags json); INSERT INTO base VALUES (1, 2.5, NULL);
      CREATE VIEW jobs AS SELECT * FROM base WHERE id < 9000; CREATE VIEW totals AS SELECT sum(id) AS id FROM base`);
    const store = storeOf([]);
    const many = Array.from({ length: 2500 }, (_, id) => ({ id, tags: [id] }));
    expect(await review({ id: { type: "integer" } }, { store })).toEqual(sound);
    expect(await save([{ id: 1, pay: 2.5 }, ...many, { id: 1, pay: 2.5 }], { store })).toEqual(passed(2502));
    for (const lost of [{ id: 9000 }, { id: 1, pay: 2.501 }])
      expect(await save([{ id: 2 }, lost], { store })).toEqual(broken("record 2: its row was changed or gone"));
    expect((await review({ fresh: {} }, { store })).problems).toEqual([like('no column "fresh"')]);
    expect((await review({}, { store: storeOf([], "totals") })).problems).toEqual([like("No row can be added")]);

    // A row that was there before is no proof.
    await exec("CREATE RULE discard AS ON INSERT TO jobs DO INSTEAD NOTHING");
    expect(await save([{ id: 1, pay: 2.5 }], { store })).toEqual(broken("record 1"));
    expect(await rows("SELECT count(*) FROM base")).toEqual([[2503]]);
  });

  test("refuses what PostgreSQL can never hold", async () => {
    const long = "x".repeat(63);
    const { problems } = await save([
      { id: "\ud83d", deep: [{ a: "\ud83d" }], xmin: 1, "": 1, [`${long}a`]: 1, [`${long}b`]: 1 },
    ]);
    expect(problems).toEqual([/id: .*half of a character/, /deep: /, /"xmin"/, /""/, /share a column/].map(like));
    expect(await save([], { store: storeOf([], `${long}a`) })).toEqual(broken("63 bytes"));
  });

  test("needs few rights, and names those that are missing", async () => {
    await exec("CREATE ROLE clerk LOGIN PASSWORD 'p@ss/word'");
    const url = urlWith({ username: "clerk", password: "p@ss/word" });
    expect((await review({}, { url })).problems).toEqual([/create.*errand_receipts/, /create.*jobs/].map(like));
    expect(await save([{ id: 1 }], { url })).toEqual(broken("refused: permission denied"));
    await save([{ id: 1 }]);
    await exec("GRANT INSERT ON errand_receipts TO clerk; GRANT SELECT, INSERT ON jobs TO clerk");
    expect((await review({}, { url })).problems).toEqual([expect.stringContaining("may not UPDATE")]);
    await exec("GRANT UPDATE ON jobs TO clerk");
    expect((await review({ fresh: {} }, { url })).problems).toEqual([expect.stringContaining('no column "fresh"')]);
    expect([await review({}, { url }), await save([{ id: 1 }, { id: 2 }], { url })]).toEqual([sound, passed(2)]);

    const wrong = { url: urlWith({ username: "hunter2", password: "hunter2" }) };
    const said = JSON.stringify([await review({}, wrong), await save([], wrong)]);
    expect(said.match(/authentication failed|hunter2/g)).toEqual(["authentication failed", "authentication failed"]);
  });

  test.each([
    ["", "off"],
    [", UNIQUE (n, id)", "on"],
    [", UNIQUE (id, loops, n)", "off"],
  ])("looks rows up one by one only where an index serves: %j", async (index, loops) => {
    await exec(`CREATE TABLE jobs (id int, n int, loops text DEFAULT current_setting('enable_nestloop')${index})`);
    await save([{ id: 1, n: 1 }], { store: storeOf(["id", "n"]) });
    expect(await rows("SELECT loops FROM jobs")).toEqual([[loops]]);
  });

  test("gives up on a lock", async () => {
    await save([{ id: 1 }]);
    await exec("BEGIN; LOCK jobs");
    onTestFinished(() => exec("ROLLBACK"));
    expect(await save([{ id: 2 }], { lockWaitMs: 50 })).toEqual(broken("stayed locked"));
  });

  test("a connection that drops after COMMIT is broken, and the next try saves nothing twice", async () => {
    const relay = createServer((near) => {
      const far = connect(Number(new URL(engine.url).port), "127.0.0.1");
      let isCommitting = false;
      near.on("data", (bytes) => (isCommitting = bytes.includes("COMMIT\0"))).pipe(far);
      far.on("data", (bytes) => (isCommitting ? [near.destroy(), far.destroy()] : near.write(bytes)));
    }).listen(0, "127.0.0.1");
    await once(relay, "listening");
    const url = urlWith({ port: relay.address().port });
    const job = { store: storeOf([]), receipt: "once" };
    expect(await save([{ n: 1 }], { ...job, url })).toEqual(broken("could not be reached.*resume the run"));
    await once(relay.close(), "close");
    expect(await save([{ n: 1 }], { ...job, url })).toEqual(broken("ECONNREFUSED"));
    expect((await review({}, { url })).problems).toEqual([like("could not be reached.*correct SHOP_URL")]);
    expect(await rows("SELECT n FROM jobs")).toEqual([[1]]);
    expect(await save([{ n: 1 }], job)).toEqual(passed(1));
    expect(await rows("SELECT n FROM jobs")).toEqual([[1]]);
  });
});

describe.skipIf(!hasPostgres)("PostgreSQL with TLS", () => {
  const engine = usePostgres();

  test("sslmode and sslrootcert mean what they mean to psql", async () => {
    const [own, other] = [makeCertificates(), makeCertificates()];
    await engine.exec(`CREATE FUNCTION is_secure() RETURNS boolean LANGUAGE sql AS
        'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
      CREATE TABLE jobs (id int, secure boolean DEFAULT is_secure())`);
    async function outcome(query, { host = "127.0.0.1", env } = {}) {
      await engine.exec("TRUNCATE jobs");
      const { message } = await saver(engine)([{ id: 1 }], {
        url: `${engine.url.replace("127.0.0.1", host)}?${query}`,
        env,
      });
      return message ?? ((await engine.rows("SELECT secure FROM jobs"))[0][0] ? "secure" : "plain");
    }
    expect(await outcome("sslmode=prefer")).toBe("plain");
    expect(await outcome("sslmode=require")).toMatch("does not support SSL");

    await engine.useTls(own);
    const trusting = { env: { SSL_CERT_FILE: own.ca } };
    for (const [query, expected, options] of [
      ["", "secure"],
      ["sslmode=disable", "plain"],
      ["sslmode=allow", "plain"],
      ["sslmode=require", "secure"],
      [`sslmode=require&sslrootcert=${other.ca}`, "could not be reached"],
      [`sslmode=verify-ca&sslrootcert=${own.ca}`, "secure", { host: "localhost" }],
      [`sslmode=verify-full&sslrootcert=${own.ca}`, "does not match", { host: "localhost" }],
      [`sslmode=verify-full&sslrootcert=${own.ca}`, "secure"],
      ["sslrootcert=system", "as sslrootcert in SHOP_URL"],
      ["sslrootcert=system", "secure", trusting],
      ["sslrootcert=system", "does not match", { ...trusting, host: "localhost" }],
      ["sslrootcert=system&sslmode=require", "needs sslmode=verify-full"],
      ["sslmode=requier", "none of disable"],
    ]) {
      expect(await outcome(query, options), query).toMatch(expected);
    }
  });
});

test("a URL is made absolute, and a bad one is not quoted", () => {
  const urlOf = (SHOP_URL) => databaseUrl(storeOf(), { home: "", env: { SHOP_URL } });
  expect(urlOf(" sqlite:a b.db\n")).toBe(`sqlite:${resolve("a b.db")}`);
  expect(urlOf("postgres://db?sslrootcert=ca.pem&a=b")).toBe(
    `postgres://db?sslrootcert=${encodeURIComponent(resolve("ca.pem"))}&a=b`,
  );
  for (const url of ["postgresql://me:p@ss@db/shop?user=a@b", "postgres://me@/shop?host=/run"])
    expect(urlOf(url)).toBe(url);
  for (const url of [
    "mysql://me:hunter@db",
    "postgres://me:1/hunter@db",
    "postgres://me:1?hunter@db",
    "postgres://me:hunter#@db",
  ]) {
    expect(() => urlOf(url)).toThrow(/^SHOP_URL(?!.*hunter)/);
  }
});
