import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname } from "node:path";
import {
  auditOf,
  cascadeOf,
  DEFAULT_LIMITS,
  type KeyPath,
  LocalBlobs,
  MEMORY_FOLDER,
  nameFrom,
  type Recording,
  type ResolvedTask,
  Scope,
  SKILLS_FOLDER,
  type Skill,
  Task,
  UsageError,
  withLimits,
} from "@errand/protocol";
import { readContext } from "./context.ts";
import { readText } from "./decode.ts";
import type { Problem } from "./explain.ts";
import { type GivenInputs, readInputs } from "./inputs.ts";
import type { LocalMount } from "./mounts.ts";
import { OutputReader } from "./output.ts";
import type { FetchPage } from "./pages.ts";
import { confine, requireEntry, resolveIn, shown } from "./paths.ts";
import { tidyProse } from "./rules.ts";
import { findSkills, readSkill } from "./skills.ts";
import type { Source } from "./source.ts";
import { hasStages, readTaskSource, type SourceFlags } from "./task-file.ts";

export interface TaskFlags extends SourceFlags {
  /** `NAME=PATH` */
  input?: string[];
  given?: GivenInputs;
  /** Fetches the inputs that are URLs. */
  fetchPage?: FetchPage;
  /** From a recording that is replayed. */
  scans?: Recording["scans"];
}

/** A task with every file that it names read, and nothing sent anywhere yet. */
export class LoadedTask {
  readonly source: Source;
  /** The contents of the inputs, and of the hidden checks. */
  readonly files = new LocalBlobs();
  readonly hidden = new LocalBlobs();
  readonly mounts: LocalMount[] = [];
  readonly warnings: string[] = [];
  /** The real path of each file that was read. */
  readonly paths = new Set<string>();
  job!: ResolvedTask;
  /** Where the task's own paths start. */
  readonly folder: string;
  private readonly outputReader: OutputReader;

  private constructor(source: Source, folder: string) {
    this.source = source;
    this.folder = folder;
    this.outputReader = new OutputReader(source, {
      locate: (at, written) => this.locate(at, written),
      hide: (file) => this.hidden.put(file),
      warn: (warning) => void this.warnings.push(warning),
      warnOfLostText: (at) => this.warnOfLostText(at),
    });
  }

  /** @param path a task file, or the folder that holds `task.yaml` */
  static async load(path: string, flags: TaskFlags = {}): Promise<LoadedTask> {
    const source = await readTaskSource(path, flags);
    if (hasStages(source))
      throw source.error([{ at: ["stages"], message: "this is a pipeline. Name the task of one of its stages." }]);
    const loaded = new LoadedTask(source, flags.definition ? source.path : dirname(source.path));
    loaded.paths.add(await realpath(source.path));
    loaded.job = await loaded.read(source.parse(Task), flags);
    return loaded;
  }

  /** Describes a problem at a key path under `output`. A problem in a schema file gets that file's line. */
  describeOutput(problem: Problem): string {
    return this.outputReader.describe(problem);
  }

  outputError(problems: Problem[]): UsageError {
    return new UsageError(problems.map((problem) => this.describeOutput(problem)).join("\n"));
  }

  private async read(
    task: Task,
    { input = [], cwd, given, definition, fetchPage, scans }: TaskFlags,
  ): Promise<ResolvedTask> {
    const output = task.output && (await this.outputReader.read(task.output));
    const warn = (warning: string): void => void this.warnings.push(warning);
    const brought: string[] = [];
    const inputs = await readInputs(task, this.source, {
      brought,
      folder: this.folder,
      flags: input,
      cwd,
      given,
      fetchPage,
      scans,
      isDefinition: definition !== undefined,
      hidden: this.outputReader.hiddenPaths,
      read: this.paths,
      output,
      origins: this.outputReader.origins,
      mounts: this.mounts,
      scope: output?.changes && new Scope(output),
      warn,
    });
    this.warnOfLostText(["goal"]);
    const loading = { source: this.source, inputs, brought, files: this.files, warn };
    const table = task.rows || auditOf(output) ? await (await import("./rows.ts")).readRows(task, output, loading) : {};
    const skills = await this.readSkills([task.skills ?? []].flat());
    const { memory, reuse, rules } = task;
    if (memory) await this.source.blame(undefined, () => nameFrom(memory, undefined, "memory"));
    if (reuse) await this.source.blame(undefined, () => nameFrom(reuse, undefined, "reuse"));
    if (reuse && !task.output?.file) {
      throw this.source.error([
        { at: ["reuse"], message: "a saved script writes `output.file`, so the task needs one." },
      ]);
    }
    this.keepClear(inputs.keys(), memory && MEMORY_FOLDER, "memory");
    this.keepClear(inputs.keys(), skills.length > 0 && SKILLS_FOLDER, "skills");
    const mounts = this.mounts.map(({ path, index }) => ({ path, index }));
    return {
      name: task.name ?? basename(this.folder),
      goal: task.goal,
      instructions: await this.readProse("instructions", task.instructions),
      rules: await this.readProse("rules", rules),
      rulesFile:
        typeof rules === "object"
          ? {
              path: resolveIn(this.folder, rules.file),
              folder: this.source.flagAt(["rules", "file"]) ? undefined : this.folder,
            }
          : undefined,
      inputs: Array.from(inputs, ([name, file]) => [name, this.files.put(file)]),
      mounts: mounts.length > 0 ? mounts : undefined,
      sandboxMs: task.sandbox?.timeout,
      output: output && this.outputReader.complete(output, [...inputs.keys()], mounts, this.folder),
      ...table,
      limits: withLimits(DEFAULT_LIMITS, task.limits),
      strategy: task.strategy ?? "delegate",
      cascade: cascadeOf(task),
      context: await readContext(task.context, this.source, (at, written) => this.locate(at, written)),
      skills: skills.length > 0 ? skills : undefined,
      memory,
      reuse,
      sources: task.tools === undefined ? undefined : [task.tools].flat(),
      web: task.web?.length ? [task.web].flat() : undefined,
    };
  }

  private async readSkills(paths: string[]): Promise<Skill[]> {
    const skills = new Map<string, Skill>();
    const files = new Set<string>();
    const warn = (warning: string): void => void this.warnings.push(warning);
    for (const [index, written] of paths.entries()) {
      const at = ["skills", index];
      const admit = (path: string): Promise<string> =>
        this.source.flagAt(at) ? realpath(path) : confine(this.folder, path);
      const path = await this.locate(at, written);
      for (const file of await this.source.blame(at, () => findSkills(path))) {
        if (files.size === files.add(file).size) continue;
        const skill = await this.source.blame(at, () =>
          readSkill(file, { admit, hidden: this.outputReader.hiddenPaths, warn }),
        );
        if (!skill) continue;
        const { name, description, contents } = skill;
        if (skills.has(name)) warn(`${shown(file)}: the skill ${name} is left out, as an earlier one has that name.`);
        else
          skills.set(name, {
            name,
            description,
            files: Array.from(contents, ([path, data]) => [path, this.files.put(data)]),
          });
      }
    }
    return [...skills.values()];
  }

  private keepClear(inputs: Iterable<string>, folder: string | false | undefined, key: string): void {
    const name = folder && [...inputs].find((path) => `${path}/`.startsWith(folder));
    if (name)
      throw this.source.error([
        { at: [key], message: `it is seen at ${folder}, where the input ${name} is. Give that another name.` },
      ]);
  }

  private async readProse(key: string, prose: Task["rules"]): Promise<string | undefined> {
    this.warnOfLostText([key]);
    if (typeof prose === "string" && /^\S+\.\w+$/.test(prose) && existsSync(resolveIn(this.folder, prose))) {
      throw this.source.error([
        {
          at: [key],
          message: `the model would get the words "${prose}". For that file's text, write { file: ${prose} }.`,
        },
      ]);
    }
    const text = typeof prose === "object" ? await readText(await this.locate([key, "file"], prose.file)) : prose;
    return tidyProse(text);
  }

  private locate(at: KeyPath, written: string): Promise<string> {
    const path = resolveIn(this.folder, written);
    return this.source.blame(at, async () => {
      await (this.source.flagAt(at) ? requireEntry(path) : confine(this.folder, path));
      this.paths.add(await realpath(path));
      return path;
    });
  }

  private warnOfLostText(at: KeyPath): void {
    const lost = this.source.flagAt(at) ? undefined : this.source.lostText(at);
    if (!lost) return;
    this.warnings.push(
      this.source.describe({ at, message: `"${lost}" is read as a comment. To keep it, put the value in quotes.` }),
    );
  }
}
