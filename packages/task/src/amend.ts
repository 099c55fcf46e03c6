// A stored task with `--set` and `--input` applied. Its own files may be long gone, so only what the flags name is read.
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  type Check,
  type ContextSettings,
  isUnder,
  type Output,
  type ResolvedTask,
  type Task,
  toUsd,
  UNCUT,
  UsageError,
  workspacePath,
} from "@errand/protocol";
import { splitPair } from "./pairs.ts";
import type { TaskFlags } from "./task.ts";

/** The fields of a resolved task that each key of a task file gives, besides `inputs` and `output`. */
const FIELDS: Partial<Record<keyof Task, (keyof ResolvedTask)[]>> = {
  name: ["name"],
  goal: ["goal"],
  instructions: ["instructions"],
  rules: ["rules", "rulesFile"],
  limits: ["limits"],
  sandbox: ["sandboxMs"],
  strategy: ["strategy"],
  cascade: ["cascade"],
  context: ["context"],
  skills: ["skills"],
  tools: ["sources"],
  web: ["web"],
  memory: ["memory"],
};
const FIXED_KEYS = /^(rows|reuse|stages|output\.changes)(\.|$)/;

export class Amendment {
  /** What to load with the flags. It has as much of the stored task as a setting can change in part. */
  readonly definition: object;
  private readonly job: ResolvedTask;
  private readonly keys: string[];
  private readonly inputNames: string[];
  /** In the definition, a question stands in for each check whose file only the validator can read. */
  private readonly hidden = new Map<string, Check>();

  constructor(job: ResolvedTask, { set = [], input = [], given }: TaskFlags) {
    this.job = job;
    this.keys = set.map((setting) => splitPair("--set", "KEY=VALUE", setting)[0]);
    const fixed = this.keys.find((key) => FIXED_KEYS.test(key));
    if (fixed) throw new UsageError(`--set ${fixed}: a follow-up or a fork cannot change that. Start a new run.`);
    this.inputNames = [
      ...input.map((pair) => splitPair("--input", "NAME=PATH", pair)[0]),
      ...Object.keys(given?.inputs ?? {}),
      ...this.keys.flatMap((key) => /^inputs\.(.+?)(?:\.(?:path|encoding|mount))?$/.exec(key)?.[1] ?? []),
    ].flatMap((name) => workspacePath(name) || []);

    const { nanos, timeMs, ...counts } = job.limits;
    const definition = {
      name: job.name.slice(0, 100),
      goal: job.goal,
      web: job.web,
      limits: { ...counts, usd: toUsd(nanos), time: `${timeMs}ms` },
      context: this.changes("context") ? this.writeContext(job.context ?? UNCUT) : undefined,
      output: this.changes("output") && job.output ? this.writeOutput(job.output) : undefined,
    };
    this.definition = JSON.parse(JSON.stringify(definition));
  }

  changes(key: string): boolean {
    return this.keys.some((one) => `${one}.`.startsWith(`${key}.`));
  }

  /** @param loaded the definition, loaded with the flags */
  apply(loaded: ResolvedTask): ResolvedTask {
    const { job } = this;
    const fields = Object.entries(FIELDS).flatMap(([key, names]) => (this.changes(key) ? names : []));
    const stays = (path: string): boolean =>
      !this.keys.includes("inputs") && !this.inputNames.some((name) => isUnder(name, path) || isUnder(path, name));
    const mounts = [...(job.mounts ?? []).filter(({ path }) => stays(path)), ...(loaded.mounts ?? [])];
    return {
      ...job,
      ...Object.fromEntries(fields.map((field) => [field, loaded[field]])),
      inputs: [...new Map([...job.inputs.filter(([path]) => stays(path)), ...loaded.inputs])],
      mounts: mounts.length > 0 ? mounts : undefined,
      output: this.changes("output") ? loaded.output && this.readOutput(loaded.output) : job.output,
    };
  }

  /** A setting that both roles share, or that a flag gives for both, is written at the top. */
  private writeContext({ parent, worker }: ContextSettings): object {
    const written: Record<"shared" | "parent" | "worker", Record<string, unknown>> = {
      shared: {},
      parent: {},
      worker: {},
    };
    for (const key of ["policy", "options", "model"] as const) {
      if (isDeepStrictEqual(parent[key], worker[key]) || this.changes(`context.${key}`))
        written.shared[key] = parent[key];
      else [written.parent[key], written.worker[key]] = [parent[key], worker[key]];
    }
    return { ...written.shared, parent: written.parent, worker: written.worker };
  }

  private writeOutput({ file, schema, checks, store }: Output): object {
    const { urlEnv: _, ...table } = store ?? {};
    return { file, schema, checks: checks.map((check) => this.writeCheck(check)), store: store && table };
  }

  private writeCheck(check: Check): object {
    if ("file" in check) {
      const question = randomUUID();
      this.hidden.set(question, check);
      return { person: question };
    }
    if (check.kind === "person") return { person: check.question };
    const { kind, ...options } = check;
    return { [kind]: check.kind === "unique" || check.kind === "grounded" ? check.fields : options };
  }

  private readOutput(loaded: Output): Output {
    const checks = loaded.checks.map((check) => (check.kind === "person" && this.hidden.get(check.question)) || check);
    const { output } = this.job;
    return { ...(output?.file === loaded.file && output), ...loaded, checks };
  }
}
