import { realpathSync } from "node:fs";
import { realpath } from "node:fs/promises";
import {
  type Check,
  type FileData,
  type FileRef,
  isWorkbook,
  JsonSchema,
  type KeyPath,
  type Mount,
  type Output,
  type TaskCheck,
  type TaskOutput,
  workspacePath,
} from "@errand/protocol";
import { pinChanges, readGlobs } from "./changes.ts";
import { readFileOrText, readText } from "./decode.ts";
import type { Problem } from "./explain.ts";
import type { Origin } from "./folders.ts";
import { missingMounts } from "./missing-mounts.ts";
import { readSheets } from "./sheets.ts";
import { Source } from "./source.ts";

const PATCH_FILE = "changes.patch";
const AUDIT_CONFIDENCE = 0.95;
const COMMAND_MS = 60_000;

/** What the reader needs of the task that is being loaded. */
interface Loading {
  locate(at: KeyPath, written: string): Promise<string>;
  /** Keeps a file where only the validator can fetch it. */
  hide(file: string | FileData): FileRef;
  warn(warning: string): void;
  warnOfLostText(at: KeyPath): void;
}

/** Reads a task's `output`, and the files that it names. */
export class OutputReader {
  /** The real paths of the hidden checks' files, which may not be inputs. */
  readonly hiddenPaths = new Set<string>();
  readonly origins = new Map<string, Origin>();
  private readonly source: Source;
  private readonly task: Loading;
  private readonly commands: string[] = [];
  private schemaSource: Source | undefined;

  constructor(source: Source, task: Loading) {
    this.source = source;
    this.task = task;
  }

  describe({ at, message }: Problem): string {
    return at[0] === "schema" && this.schemaSource
      ? this.schemaSource.describe({ at: at.slice(1), message })
      : this.source.describe({ at: ["output", ...at], message });
  }

  async read({ file, changes, schema, checks = [], store }: TaskOutput): Promise<Output> {
    if (changes && file !== undefined) throw this.error(["changes"], "it replaces `file`. Remove one of them.");
    const subject = changes
      ? { file: PATCH_FILE, changes: readGlobs(changes, this.source) }
      : { file: this.readName(file) };
    if (typeof schema === "string")
      this.schemaSource = await Source.read(await this.task.locate(["output", "schema"], schema));
    const output: Output = {
      ...subject,
      schema: typeof schema === "string" ? this.schemaSource?.parse(JsonSchema) : schema,
      checks: [],
      store: store && { ...store, database: store.database ?? "default" },
    };
    for (const [index, check] of checks.entries())
      output.checks.push(await this.readCheck(["output", "checks", index], check));
    return output;
  }

  /** Adds what depends on the inputs, once they are read. */
  complete(output: Output, names: string[], mounts: Mount[], folder: string): Output {
    const { source, origins, task, commands } = this;
    for (const message of commands.length > 0 ? missingMounts(commands, origins, mounts) : [])
      task.warn(source.describe({ at: ["inputs"], message }));
    if (!output.changes) return output;
    const inputs = { names, origins, mounts, folder: realpathSync(folder), source, warn: task.warn };
    return { ...output, ...pinChanges(output.changes, inputs) };
  }

  private readName(written: string | undefined): string {
    if (written === undefined) throw this.error(["file"], "it is missing. Add it or, for work on a folder, `changes`.");
    const file = workspacePath(written);
    if (!file || written.startsWith("/")) {
      throw this.error(["file"], "give a file's name, such as jobs.json. --out says where it goes.");
    }
    if (/\.xls$/i.test(file)) throw this.error(["file"], "that is the old format of Excel. Use .xlsx.");
    return file;
  }

  private async readCommand(at: KeyPath, command: NonNullable<TaskCheck["command"]>): Promise<Check> {
    const { run, cwd: written = "", timeout = COMMAND_MS } = typeof command === "string" ? { run: command } : command;
    this.task.warnOfLostText(typeof command === "string" ? at : [...at, "run"]);
    const cwd = workspacePath(written.replaceAll("\\", "/"));
    if (cwd === undefined || written.startsWith("/")) {
      throw this.source.error([{ at: [...at, "cwd"], message: "give a folder among the inputs, such as repo." }]);
    }
    // The task's file holds the command, so a folder of inputs must leave it out.
    this.hiddenPaths.add(await realpath(this.source.path));
    this.commands.push(run);
    return { kind: "command", file: this.task.hide(run.replaceAll("\r\n", "\n")), cwd, timeMs: timeout };
  }

  private readRubric(at: KeyPath, rubric: NonNullable<TaskCheck["rubric"]>): Check {
    const isBare = typeof rubric === "string" || Array.isArray(rubric);
    const { criteria, model } = isBare ? { criteria: [rubric].flat(), model: undefined } : rubric;
    const list = isBare ? at : [...at, "criteria"];
    for (const place of [list, ...criteria.map((_, index) => [...list, index])]) this.task.warnOfLostText(place);
    return { kind: "rubric", criteria, model };
  }

  private error(at: KeyPath, message: string): Error {
    return this.source.error([{ at: ["output", ...at], message }]);
  }

  private async readCheck(
    at: KeyPath,
    { count, unique, grounded, sourced, cited, equals, script, command, rubric, person, audit, ...unread }: TaskCheck,
  ): Promise<Check> {
    // A new kind of check fails to compile here until it is read below.
    unread satisfies Record<string, never>;
    if (command) return this.readCommand([...at, "command"], command);
    if (audit) {
      const { fields: answerFields = [], agree, confidence = AUDIT_CONFIDENCE } = audit;
      return { kind: "audit", answerFields, agree, confidence };
    }
    if (rubric) return this.readRubric([...at, "rubric"], rubric);
    this.task.warnOfLostText([...at, "person"]);
    if (person) return { kind: "person", question: person };
    this.task.warnOfLostText([...at, "count", "selector"]);
    if (cited) return { kind: "cited", min: cited.min ?? 1 };
    if (count) return { kind: "count", ...count };
    this.task.warnOfLostText([...at, "sourced", "selector"]);
    const sourcing = Array.isArray(sourced) ? { fields: sourced } : sourced;
    const joined = (unique ?? grounded ?? sourcing?.fields)?.find((field) => field.includes(","));
    if (joined)
      this.task.warn(
        this.source.describe({ at, message: `"${joined}" is read as one field. For several, write [${joined}].` }),
      );
    if (unique) return { kind: "unique", fields: unique };
    if (grounded) return { kind: "grounded", fields: grounded };
    if (sourcing) return { kind: "sourced", ...sourcing };
    const kind = equals === undefined ? "script" : "equals";
    const path = equals ?? script ?? "";
    const located = await this.task.locate([...at, kind], path);
    this.hiddenPaths.add(await realpath(located));
    const read = kind === "equals" ? readAnswers : readText;
    return { kind, path, file: this.task.hide(await read(located)) };
  }
}

/** Answers that are not text are compared byte for byte. */
async function readAnswers(path: string): Promise<string | FileData> {
  if (isWorkbook(path)) return JSON.stringify(await readSheets(path));
  const content = await readFileOrText(path);
  return typeof content === "string" ? content : { content, binary: true };
}
