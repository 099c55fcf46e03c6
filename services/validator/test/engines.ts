import { chownSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Client, types } from "pg";
import { afterAll, beforeAll, beforeEach, expect } from "vitest";
import { findPostgres, startPostgres } from "../../../bench/contenders/postgres.js";

types.setTypeParser(types.builtins.NUMERIC, Number);
types.setTypeParser(types.builtins.INT8, Number);

export const hasPostgres = await Promise.resolve()
  .then(findPostgres)
  .catch((error) => console.warn(`Skipping: ${error.message}`));

// Each of these gives every test an empty database: its `url`, and `exec` and `rows` to reach it directly.

export function useSqlite() {
  const folder = mkdtempSync(join(tmpdir(), "errand-store-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const open = (action) => {
    const database = new DatabaseSync(engine.path);
    try {
      return action(database);
    } finally {
      database.close();
    }
  };
  const engine = {
    exec: async (sql) => open((database) => database.exec(sql)),
    rows: async (sql) => open((database) => database.prepare(sql).all().map(Object.values)),
    layout: () => engine.rows("SELECT sql FROM sqlite_schema"),
  };
  beforeEach(() => {
    engine.path = join(folder, `${crypto.randomUUID()}.db`);
    engine.url = `sqlite:${engine.path}`;
  });
  return engine;
}

export function usePostgres() {
  let [server, client] = [];
  const engine = {
    exec: (sql) => client.query(sql),
    rows: async (text) => (await client.query({ text, rowMode: "array" })).rows,
    layout: () =>
      engine.rows("SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'public'"),
    async useTls({ cert, key }) {
      const [[data]] = await engine.rows("SHOW data_directory");
      const { uid, gid } = statSync(data);
      for (const [name, source] of Object.entries({ "server.crt": cert, "server.key": key })) {
        writeFileSync(join(data, name), readFileSync(source), { mode: 0o600 });
        chownSync(join(data, name), uid, gid);
      }
      await engine.exec("ALTER SYSTEM SET ssl = on");
      await engine.exec("SELECT pg_reload_conf()");
      await expect.poll(() => engine.rows("SHOW ssl"), { timeout: 30_000 }).toEqual([["on"]]);
    },
  };
  beforeAll(async () => {
    server = await startPostgres("off");
    engine.url = server.url;
    client = new Client(server.url);
    await client.connect();
  });
  beforeEach(() =>
    engine.exec("DROP SCHEMA public CASCADE; CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC"),
  );
  afterAll(async () => {
    await client?.end();
    server?.stop();
  });
  return engine;
}
