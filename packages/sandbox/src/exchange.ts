import { type Content, clip, type FileData, FileTraits, linkTo, messageOf, workspacePath } from "@errand/protocol";
import pMap from "p-map";
import { z } from "zod";
import type { Child, Listener } from "./child.ts";
import type { JobFiles } from "./job-files.ts";
import { ERROR_CHARS_MAX, FETCH_MS, OUTPUT_CHARS_MAX, WRITTEN_BYTES_MAX, WRITTEN_FILES_MAX } from "./limits.ts";
import { OUT_OF_MEMORY, type SandboxJob, type Subject } from "./messages.ts";
import { TimeBudget } from "./time-budget.ts";

const FETCHES_AT_ONCE = 16;
/** Room for the line that says the output was cut. */
const NOTICE_CHARS = 200;
export const MEMORY_CRASH = new RegExp(`${OUT_OF_MEMORY}|\\boom\\b|invalid (table |array )?(size|length)`, "i");
const WHEN_SLOW: Record<SandboxJob["kind"], string> = {
  run: "No files were changed. Look for an endless loop, or do less at once.",
  program: "No files were changed. Look for an endless loop, or do less at once.",
  cell: "No files were changed. Look for an endless loop, or do less at once.",
  call: "Look for an endless loop.",
  search: "Use a simpler pattern, without nested repetition or a leading .*, or search fewer files.",
};
const Paths = z.array(z.string());
const Writing = z.tuple([z.string(), FileTraits]);

export interface JobContext {
  files: JobFiles;
  timeMs: number;
  memoryMb: number;
  signal: AbortSignal;
}

export interface SandboxOutcome {
  output: string;
  changes: Map<string, FileData | null>;
  value?: unknown;
  error?: string;
}

/**
 * One job on one child. The owner enforces the time limit, since the child may be stuck. The owner also checks every
 * message, since the code can tamper with anything that shares its isolate.
 */
export class Exchange implements Listener {
  readonly #child: Child;
  readonly #job: SandboxJob;
  readonly #context: JobContext;
  readonly #outcome: SandboxOutcome = { output: "", changes: new Map() };
  readonly #result = Promise.withResolvers<SandboxOutcome>();
  readonly #computing: TimeBudget;
  readonly #fetching: TimeBudget;
  #writing: z.infer<typeof Writing> = ["", {}];
  #writtenBytes = 0;
  #over = false;

  constructor(child: Child, job: SandboxJob, context: JobContext) {
    this.#child = child;
    this.#job = job;
    this.#context = context;
    this.#computing = new TimeBudget(context.timeMs, () =>
      this.stop(`Stopped at the time limit of ${context.timeMs / 1000} s. ${WHEN_SLOW[job.kind]}`),
    );
    this.#fetching = new TimeBudget(FETCH_MS, () =>
      this.stop(`Stopped at the limit of ${FETCH_MS / 1000} s for fetching files. Read fewer at once.`),
    );
  }

  async perform(): Promise<SandboxOutcome> {
    const { signal } = this.#context;
    signal.throwIfAborted();
    const request = JSON.stringify(this.#job);
    const abort = (): void => this.#fail(signal.reason);
    signal.addEventListener("abort", abort);
    this.#child.listener = this;
    this.#child.send(request);
    this.#computing.run();
    return this.#result.promise.finally(() => signal.removeEventListener("abort", abort));
  }

  message(subject: Subject, body: Buffer): void {
    if (this.#over) return;
    try {
      if (subject === "content") this.#write(body);
      else this.#handle(subject, body.toString());
    } catch (error) {
      this.stop(`The code broke the sandbox's rules: ${clip(messageOf(error), ERROR_CHARS_MAX)}`);
    }
  }

  ended(how: string): void {
    this.stop(
      MEMORY_CRASH.test(how)
        ? `Stopped at the memory limit of ${this.#context.memoryMb} MB. Hold less data at once.`
        : `The sandbox's process ended unexpectedly (${clip(how, 300)}). Try again, with less data if it recurs.`,
    );
  }

  #handle(subject: Subject, text: string): void {
    const outcome = this.#outcome;
    switch (subject) {
      case "print":
        if (outcome.output.length + text.length > OUTPUT_CHARS_MAX + NOTICE_CHARS) throw new Error("too much output");
        outcome.output += text;
        break;
      case "read":
      case "load":
        this.#fetch(this.#known(text), this.#context.files[subject]).catch((error) => this.#fail(error));
        break;
      case "write":
        this.#writing = Writing.parse(JSON.parse(text));
        break;
      case "delete":
        if (this.#context.files.refs.has(text)) outcome.changes.set(text, null);
        break;
      case "value":
        outcome.value = JSON.parse(text);
        break;
      case "error":
        outcome.error = clip(text, ERROR_CHARS_MAX);
        break;
      case "done":
        if (text === "retire") this.#child.kill();
        this.#end();
        this.#result.resolve(outcome);
    }
  }

  #known(request: string): string[] {
    const paths = Paths.parse(JSON.parse(request));
    if (!paths.every((path) => this.#context.files.has(path))) throw new Error("it asked for an unknown file");
    return paths;
  }

  async #fetch(paths: string[], get: (path: string) => Promise<Content>): Promise<void> {
    this.#computing.pause();
    this.#fetching.run();
    const contents = await pMap(paths, (path) => get(path), { concurrency: FETCHES_AT_ONCE });
    if (this.#over) return;
    for (const content of contents) this.#child.send(content);
    this.#fetching.pause();
    this.#computing.run();
  }

  #write(content: Buffer): void {
    const [path, { executable = false, link }] = this.#writing;
    const { changes } = this.#outcome;
    if (!path || workspacePath(path) !== path) throw new Error("it wrote outside the workspace");
    changes.set(path, link === undefined ? { content, executable } : linkTo(link));
    this.#writtenBytes += content.length + (link?.length ?? 0);
    const tooMany = changes.size > WRITTEN_FILES_MAX + this.#context.files.refs.size;
    if (tooMany || this.#writtenBytes > WRITTEN_BYTES_MAX) throw new Error("it wrote more than the limit");
  }

  /**
   * Ends the job at a limit. Its files are dropped, since the point at which it stops is chance. Its output is kept,
   * since that may explain the stop.
   */
  stop(error: string): void {
    if (this.#over) return;
    this.#child.kill();
    this.#end();
    this.#result.resolve({ output: this.#outcome.output, changes: new Map(), error });
  }

  #fail(error: unknown): void {
    if (this.#over) return;
    this.#child.kill();
    this.#end();
    this.#result.reject(error);
  }

  #end(): void {
    this.#over = true;
    this.#computing.pause();
    this.#fetching.pause();
  }
}
