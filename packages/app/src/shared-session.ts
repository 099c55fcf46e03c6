import { explain, type LoadedTask, loadConfig, obstacleToResume, type RunHandle, type TaskFlags } from "@errand/client";
import { isFinal, type Response, TaskLimits, UsageError, withLimits } from "@errand/protocol";
import { loadSoundTask, openBench } from "../commands/check.ts";
import type { Session } from "../session.ts";
import { prepareRun, provideFor, type Setup, startRun } from "../starting.ts";
import { Sessions } from "./sessions.ts";
import { readValue, type Value } from "./value.ts";

/** What the commands do to runs, for a process that stays: the library's, or the MCP server. */
export class Runs implements AsyncDisposable {
  readonly sessions = new Sessions();
  private readonly bench = openBench();
  private readonly configFlag: string | undefined;
  private readonly following = new Map<string, Promise<RunHandle>>();

  constructor(configFlag: string | undefined) {
    this.configFlag = configFlag;
  }

  load(path: string, flags: TaskFlags): Promise<LoadedTask> {
    return loadSoundTask(path, flags, this.bench.judge);
  }

  /** @returns the run's id */
  async start(task: LoadedTask, setup: Omit<Setup, "loaded">, key: string | undefined): Promise<string> {
    const prepared = await prepareRun(task, { ...setup, loaded: await loadConfig(this.configFlag) });
    return this.sessions.use(async (session) => {
      await session.provide(prepared.needs);
      const { id } = await startRun(session, prepared, key);
      this.follow(id);
      return id;
    });
  }

  withRun<T>(idOrKey: string, work: (run: RunHandle, session: Session) => T | Promise<T>): Promise<T> {
    return this.sessions.use(async (session) => work(await session.client.get(idOrKey), session));
  }

  /** Works on a run once it is no longer running. All who wait for one share a reading of its journal. */
  whenSettled<T>(id: string, work: (run: RunHandle) => Promise<T>): Promise<T> {
    return this.sessions.use(async () => work(await (this.following.get(id) ?? this.follow(id))));
  }

  valueOf(run: RunHandle): Promise<Value | undefined> {
    return readValue(run, this.bench.judge);
  }

  resume(id: string, written: unknown): Promise<void> {
    return this.withRun(id, async (run, session) => {
      const { ended, plan, context } = run.state;
      const parsed = explain(TaskLimits, written ?? {});
      if ("problems" in parsed)
        throw new UsageError(
          parsed.problems.map(({ at, message }) => `${["limits", ...at].join(".")}: ${message}`).join("\n"),
        );
      const limits = withLimits(run.state.limits, parsed.value);
      if (ended && isFinal(ended.ending)) return;
      const obstacle = obstacleToResume(run.state, limits);
      if (obstacle && (written || ended?.ending.status === "rejected")) throw new UsageError(obstacle);
      if (obstacle) return;
      const operator = await provideFor(session, plan, this.configFlag);
      const overruled = await session.client.resume(run, { limits, context, ...operator });
      this.follow(id);
      if (overruled && written) throw new UsageError(overruled);
    });
  }

  respond(item: string, response: Response): Promise<void> {
    return this.sessions.use(async (session) => {
      const run = await session.client.askerOf(item);
      await provideFor(session, run.state.plan, this.configFlag);
      await run.respond(item, response);
      this.follow(run.id);
    });
  }

  [Symbol.asyncDispose](): PromiseLike<void> {
    return this.bench[Symbol.asyncDispose]();
  }

  /** While it lasts the session does, which revives a stack that dies under the run. */
  private follow(id: string): Promise<RunHandle> {
    const settled = this.withRun(id, async (run) => {
      await run.settled();
      return run;
    });
    const forget = (): boolean => this.following.get(id) === settled && this.following.delete(id);
    settled.then(forget, forget);
    this.following.set(id, settled);
    return settled;
  }
}
