import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFile,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Address } from "@errand/bus";
import { messageOf, type Role, UsageError } from "@errand/protocol";
import { z } from "zod";

/** Where the embedded NATS last ran. */
const NatsState = z.object({ port: z.int(), pid: z.int(), home: z.string() });
export type NatsState = z.infer<typeof NatsState>;

export type User = Role | "supervisor";

const SQLITE_BUSY = 5;

/** Whole or not at all, even after a power cut, and by default for this user's eyes only. */
export function writeWhole(path: string, content: string | Uint8Array, mode = 0o600): void {
  writeFileSync(`${path}.new`, content, { mode, flush: true });
  renameSync(`${path}.new`, path);
}

/** The folder that holds all state: journal and files, results, logs, and the embedded stack's own. */
export class Home {
  readonly path: string;

  constructor(path: string) {
    this.path = resolve(path);
  }

  file(...names: string[]): string {
    return join(this.path, ...names);
  }

  get hasBus(): boolean {
    return existsSync(this.file("bus"));
  }

  create(...folders: string[]): void {
    try {
      for (const folder of ["", ...folders]) mkdirSync(this.file(folder), { recursive: true, mode: 0o700 });
      if (!existsSync(this.file(".gitignore"))) writeFileSync(this.file(".gitignore"), "*\n");
    } catch (cause) {
      throw new UsageError(
        `Cannot create errand's home: ${messageOf(cause)}. Set ERRAND_HOME to a folder that you can write.`,
        { cause },
      );
    }
  }

  /** @param id of a run or a group */
  removeOutputs(id: string): void {
    rmSync(this.file("outputs", id), { recursive: true, force: true });
  }

  credentials(user: User): string {
    return this.file("stack", `${user}.nk`);
  }

  address(user: User): Address | undefined {
    const state = this.natsState();
    return state && { url: `nats://127.0.0.1:${state.port}`, creds: this.credentials(user) };
  }

  natsState(): NatsState | undefined {
    const path = this.file("stack", "nats.json");
    const { data } = NatsState.safeParse(existsSync(path) && JSON.parse(readFileSync(path, "utf8")));
    // A copy of a home has the original's port and credentials, and must not end up on its stack.
    return data && data.home === realpathSync(this.path) ? data : undefined;
  }

  saveNatsState(state: Omit<NatsState, "home">): void {
    writeWhole(this.file("stack", "nats.json"), JSON.stringify({ ...state, home: realpathSync(this.path) }));
  }

  /**
   * The supervisor's lock, which the system frees when its holder dies. SQLite is the one file lock that Node has.
   * @returns undefined if another process holds it
   */
  lock(waitMs: number, kind: "EXCLUSIVE" | "DEFERRED" = "EXCLUSIVE"): { close(): void } | undefined {
    const database = new DatabaseSync(this.file("stack", "lock"));
    try {
      database.exec(`PRAGMA busy_timeout = ${waitMs}; BEGIN ${kind}; SELECT 1 FROM sqlite_schema`);
      return database;
    } catch (error) {
      database.close();
      if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
      throw error;
    }
  }

  /** Records that this supervisor was stopped on purpose, so that no session brings the stack back. */
  noteTakenDown(pid: number): void {
    // The disk may be full, and the stack must still go down.
    writeFile(this.file("stack", "taken-down"), `${pid}`, () => {});
  }

  wasTakenDown(pid: number | undefined): boolean {
    const path = this.file("stack", "taken-down");
    return existsSync(path) && readFileSync(path, "utf8") === `${pid}`;
  }

  get isSupervised(): boolean {
    if (!existsSync(this.file("stack", "lock"))) return false;
    // A shared lock, so that two commands that look at once do not take each other for the supervisor.
    const lock = this.lock(0, "DEFERRED");
    lock?.close();
    return !lock;
  }
}
