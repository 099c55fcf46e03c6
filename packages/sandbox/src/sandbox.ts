import { clip, type Files, Language, localFiles } from "@errand/protocol";
import pMap from "p-map";
import { keepable, type Ran } from "./changes.ts";
import { keepingAlive } from "./child.ts";
import { bareCommand } from "./command.ts";
import { Exchange, type SandboxOutcome } from "./exchange.ts";
import { Found } from "./found.ts";
import { JobFiles } from "./job-files.ts";
import { languageOf } from "./language.ts";
import { MATCH_CHARS_MAX, MEMORY_MB, SEARCH_MS, TIME_MS } from "./limits.ts";
import type { ProgramJob, SandboxJob } from "./messages.ts";
import { unpacked } from "./mounts.ts";
import { abilities } from "./native/abilities.ts";
import type { Bind } from "./native/bubblewrap.ts";
import { type ProgramOutcome, Programs, watched } from "./native/programs.ts";
import type { Python } from "./native/pythons.ts";
import { type Confinement, Pool } from "./pool.ts";
import { Session } from "./session.ts";

const NO_FILES = new JobFiles(localFiles());

interface SearchResult {
  total: number;
  literal: boolean;
  matches: { path: string; offset: number; text: string }[];
}

/**
 * Runs untrusted code: JavaScript in a fresh isolate in a child process, and Python and bash in bubblewrap. Nothing
 * that the code does makes a method reject: only an abort or `close`, a failing `files.read`, or a sandbox that
 * cannot start.
 */
export class Sandbox {
  readonly #timeMs: number;
  readonly #memoryMb: number;
  readonly #pool: Pool;
  /** Sessions keep their children, so they take none from the other jobs. */
  readonly #sessionPool: Pool;
  readonly #programs = new Programs();
  readonly #closing = new AbortController();

  /** Unless `lazy` is set, the sandbox starts probing its languages at once, so that the first agent need not wait. */
  constructor({ timeMs = TIME_MS, memoryMb = MEMORY_MB, lazy = false } = {}) {
    this.#timeMs = timeMs;
    this.#memoryMb = memoryMb;
    this.#pool = new Pool(() => bareCommand(memoryMb));
    this.#sessionPool = new Pool(() => bareCommand(memoryMb));
    if (!lazy) void abilities();
  }

  /** Known once a child has started. */
  get confinement(): Confinement | undefined {
    return this.#pool.confinement;
  }

  /** The languages that can run on this machine. */
  async languages(): Promise<Language[]> {
    const { lacks } = await keepingAlive(abilities());
    return Language.options.filter((language) => language === "javascript" || !lacks[language]);
  }

  /**
   * Runs a script over a workspace, and gives its output and changes. If the script is a file, `path` names it, and the
   * extension gives the default `language`. `folders` exist even if they hold no file.
   */
  async run(job: {
    code: string;
    path?: string;
    language?: Language;
    files: Files;
    folders?: string[];
    timeMs?: number;
    signal?: AbortSignal;
  }): Promise<Ran> {
    const { code, path, language = languageOf(path), files, timeMs = this.#timeMs, signal } = job;
    const folders = job.folders?.filter((folder) => !files.sizes.has(folder));
    if (language === "javascript") {
      const seen = new JobFiles(files);
      for (const mount of files.mounts) await seen.include(mount);
      const mounts = files.mounts.map((mount) => mount.path);
      const script = { kind: "run", code, path, files: seen.listing, folders, mounts } as const;
      return keepable(await this.#perform(script, seen, timeMs, signal), files);
    }
    const { status, ...outcome } = await this.#execute(
      { language, code, path, folders, keep: true },
      files,
      timeMs,
      signal,
    );
    const ran = keepable(outcome, files);
    return status && !ran.error ? { ...ran, error: `It exited with status ${status}.` } : ran;
  }

  /** Starts an interpreter that lasts until it is closed. The caller must have no more than `CHILDREN_MAX` at once. */
  async openSession(language: "javascript" | "python", files: Files, signal: AbortSignal): Promise<Session> {
    const memoryMb = this.#memoryMb;
    if (language === "javascript") {
      const child = await keepingAlive(this.#sessionPool.acquire(this.#orClosing(signal)));
      return new Session(child, (job, context) => new Exchange(child, job, { ...context, memoryMb }).perform(), true);
    }
    const { pythons, binds } = await this.#prepare(language, files);
    const child = await keepingAlive(this.#programs.open(new JobFiles(files).listing, binds, pythons, memoryMb));
    return new Session(child, (job, context) => watched(child, job, { ...context, memoryMb }), false);
  }

  /** Runs bash for its exit status, and keeps none of its files. With no `status`, `error` names the limit it met. */
  async command(job: {
    code: string;
    cwd?: string;
    files: Files;
    timeMs: number;
  }): Promise<{ output: string; status?: number; error?: string }> {
    const { code, cwd, files, timeMs } = job;
    const { output, status, error } = await this.#execute({ language: "bash", code, cwd, keep: false }, files, timeMs);
    return { output, status, error };
  }

  /** Calls a module's default export with a JSON argument and gives its JSON result. It sees no files. */
  async call(job: {
    code: string;
    path: string;
    argument: unknown;
    signal?: AbortSignal;
  }): Promise<{ value: unknown } | { error: string }> {
    const { code, path, argument, signal } = job;
    const { value, error } = await this.#perform(
      { kind: "call", code, path, argument },
      NO_FILES,
      this.#timeMs,
      signal,
    );
    return error === undefined ? { value } : { error };
  }

  /**
   * Counts a regular expression's matches and gives the first `most`, with `around` characters either side.
   * An offset is the match's own, in UTF-16 units. An invalid pattern is searched for literally.
   */
  async search(job: {
    pattern: string;
    files: Files;
    paths: string[];
    most: number;
    around: number;
    signal?: AbortSignal;
  }): Promise<SearchResult | { error: string }> {
    const { pattern, files, paths, most, around, signal } = job;
    const unknown = paths.find((path) => !files.sizes.has(path));
    if (unknown !== undefined) return { error: `There is no file ${unknown}.` };
    const seen = new JobFiles(files);
    const timeMs = Math.min(this.#timeMs, SEARCH_MS);
    const outcome = await this.#perform(
      { kind: "search", pattern, files: seen.listTexts(paths), most, around },
      seen,
      timeMs,
      signal,
    );
    if (outcome.error !== undefined) return { error: outcome.error };
    const { total, literal, hits } = Found.parse(outcome.value);
    const matches = hits.map(({ path, offset, before, match, after }) => {
      return { path, offset, text: `${before}${clip(match, MATCH_CHARS_MAX)}${after}`.toWellFormed() };
    });
    return { total, literal, matches };
  }

  /** Ends every child. Jobs in flight reject. */
  async close(): Promise<void> {
    this.#closing.abort(new Error("The sandbox is closed."));
    await keepingAlive(Promise.all([this.#pool.close(), this.#sessionPool.close(), this.#programs.close()]));
  }

  async #execute(
    job: Omit<ProgramJob, "kind" | "files">,
    files: Files,
    timeMs: number,
    abort?: AbortSignal,
  ): Promise<ProgramOutcome> {
    const { pythons, binds } = await this.#prepare(job.language, files);
    const seen = new JobFiles(files);
    const context = { files: seen, binds, timeMs, memoryMb: this.#memoryMb, signal: this.#orClosing(abort) };
    return keepingAlive(this.#programs.perform({ ...job, kind: "program", files: seen.listing }, pythons, context));
  }

  async #prepare(language: ProgramJob["language"], files: Files): Promise<{ pythons: Python[]; binds: Bind[] }> {
    const { python, lacks } = await keepingAlive(abilities());
    if (lacks[language]) throw new Error(`${language} cannot run here. ${lacks[language]}`);
    const binds = await pMap(files.mounts, async (mount) => ({ source: await unpacked(mount), path: mount.path }));
    return { pythons: python ? [python] : [], binds };
  }

  #orClosing(abort: AbortSignal | undefined): AbortSignal {
    return AbortSignal.any([this.#closing.signal, ...(abort ? [abort] : [])]);
  }

  async #perform(
    job: SandboxJob,
    files: JobFiles,
    timeMs: number,
    abort: AbortSignal | undefined,
  ): Promise<SandboxOutcome> {
    const signal = this.#orClosing(abort);
    const child = await keepingAlive(this.#pool.acquire(signal));
    try {
      return await new Exchange(child, job, { files, timeMs, memoryMb: this.#memoryMb, signal }).perform();
    } finally {
      this.#pool.release(child);
    }
  }
}
