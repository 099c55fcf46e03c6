// The rules for a caller who holds a token, and is trusted with neither this machine nor anybody else's runs.
import { randomUUID } from "node:crypto";
import {
  type Caller,
  digest,
  type InboxItem,
  type InlineFile,
  inboxOf,
  type Labels,
  type Limits,
  RunId,
  splitItemId,
  type TaskLimits,
  toUsd,
  UsageError,
  withLimits,
} from "@errand/protocol";
import { outlineTask } from "@errand/task";
import { prepareBranch } from "./branch.ts";
import { cancelRun } from "./cancel.ts";
import type { Token } from "./gateway-settings.ts";
import { listInbox, pageOfRuns, type RunFilter } from "./list.ts";
import { messageRun } from "./message.ts";
import { type PreparedRun, prepareRun } from "./prepare.ts";
import { type PersonResponse, respond } from "./respond.ts";
import { RESULT_VIEWS, type ResultView } from "./result-views.ts";
import { resumeRun } from "./resume.ts";
import { idOf, RunHandle } from "./run.ts";
import type { Session } from "./session.ts";
import { startRun } from "./start.ts";
import { loadOffered, type Starter } from "./starter.ts";

/** A page of a token's runs ends early once so many of anybody's runs have been looked at. */
const READS_PER_PAGE_MAX = 10_000;

/** A well-formed request that is not carried out. Another token's run is "missing", like a run that does not exist. */
export class Denial extends UsageError {
  readonly kind: "forbidden" | "missing" | "conflict" | "reused-key";

  constructor(kind: Denial["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** All that a caller may choose about a run, besides its task. */
interface Choices {
  inputs?: Record<string, InlineFile>;
  labels?: Labels;
  limits?: TaskLimits;
}

export interface RequestContext {
  /** The same key gives the same run. */
  key?: string;
  traceparent?: string;
}

/** errand as one token sees it. */
export class TokenAccess {
  private readonly session: Session;
  private readonly starter: Starter;
  private readonly token: Token;

  constructor(starter: Starter, token: Token) {
    this.session = starter.session;
    this.starter = starter;
    this.token = token;
  }

  start(request: Choices & { task: string }, context: RequestContext): Promise<RunHandle> {
    const { app } = this.session;
    const { inputs, labels = {}, limits } = request;
    return this.startOnce(request, context, async (caller) => {
      const task = await loadOffered(this.starter, this.pathOf(request.task), inputs);
      const { job } = task;
      job.limits = withLimits(job.limits, within(job.limits, limits));
      job.memory &&= this.scoped(job.memory);
      job.reuse &&= this.scoped(job.reuse);
      return prepareRun(app, task, { loaded: await app.loadConfig(), choice: {}, labels, caller });
    });
  }

  /**
   * Starts a follow-up or, with a `step`, a fork. A follow-up keeps the earlier run's memory, whose name is already
   * scoped to the token.
   */
  async branch(
    id: string,
    request: Choices & { text?: string; step?: number },
    context: RequestContext,
  ): Promise<RunHandle> {
    const run = await this.run(id);
    const { app } = this.session;
    const { text, step, inputs, labels, limits } = request;
    return this.startOnce({ ...request, task: taskOf(run), from: id }, context, async (caller) => {
      const { status } = run.summary();
      if (status === "running" || status === "waiting")
        throw new Denial("conflict", `Run ${id} is still ${status}. Let it end, or cancel it.`);
      const ceiling = await this.ceilingOf(run);
      const asked = within(ceiling, limits);
      const prepared = await prepareBranch(
        app,
        run,
        { text, step, labels, given: inputs && { inputs, folder: app.cwd } },
        this.starter.judge,
      );
      prepared.task.job.limits = withLimits(clamp(prepared.task.job.limits, ceiling), asked);
      return { ...prepared, caller };
    });
  }

  async run(id: string): Promise<RunHandle> {
    const run = await this.find(id);
    if (!run) throw new Denial("missing", `There is no run ${id}.`);
    return run;
  }

  runs(filter: RunFilter, before: number | undefined): ReturnType<typeof pageOfRuns> {
    return pageOfRuns(
      this.session.bus,
      { ...filter, caller: this.token.name },
      { before, readsMax: READS_PER_PAGE_MAX },
    );
  }

  inbox(): Promise<InboxItem[]> {
    return listInbox(this.session.bus, this.token.name);
  }

  async message(id: string, text: string, { key }: RequestContext): Promise<RunHandle> {
    const run = await this.run(id);
    const sender = { by: `token:${this.token.name}`, key: key && digest(key) };
    await messageRun(this.session, run, text, sender).catch(asConflict);
    return run;
  }

  async view(id: string, view: ResultView): Promise<unknown> {
    return RESULT_VIEWS[view](await this.run(id), this.starter.judge).catch(asConflict);
  }

  async cancel(id: string): Promise<RunHandle> {
    const run = await this.run(id);
    const obstacle = await cancelRun(run);
    if (obstacle) throw new Denial("conflict", obstacle);
    return run;
  }

  /** A caller can raise a limit that it had lowered, as far as the task's own. */
  async resume(id: string, limits: TaskLimits | undefined): Promise<RunHandle> {
    const run = await this.run(id);
    const raised = within(await this.ceilingOf(run), limits);
    const obstacle = await resumeRun(this.session, run, { limits: withLimits(run.state.limits, raised) });
    if (obstacle) throw new Denial("conflict", obstacle.message);
    await run.refresh();
    return run;
  }

  async respond(item: string, response: Omit<PersonResponse, "by">): Promise<RunHandle> {
    const { run: id = "", item: number = 0 } = splitItemId(item) ?? {};
    const run = await this.find(id);
    if (!run || number < 1 || number > run.state.external.items)
      throw new Denial("missing", `There is no item ${item}.`);
    try {
      await respond(this.session, item, { ...response, by: `token:${this.token.name}` });
    } catch (error) {
      await run.refresh();
      if (!(error instanceof UsageError) || inboxOf(run.state).some(({ id }) => id === item)) throw error;
      throw new Denial("conflict", `The item ${item} no longer waits for a response.`);
    }
    await run.refresh();
    return run;
  }

  /** Starts a run, unless the key has started one. */
  private async startOnce(
    request: { task: string; from?: string },
    { key = randomUUID(), traceparent }: RequestContext,
    prepare: (caller: Caller) => Promise<PreparedRun>,
  ): Promise<RunHandle> {
    const { name: token, dayNanos } = this.token;
    const caller = { token, task: request.task, dayNanos, request: fingerprint(request), traceparent };
    const scopedKey = this.scoped(key);
    const run =
      (await RunHandle.open(this.session.bus, idOf(scopedKey))) ??
      (await startRun(this.session, await prepare(caller), { key: scopedKey }));
    if (run.state.caller?.token === token && run.state.caller.request === caller.request) return run;
    throw new Denial("reused-key", "That key has been used for another request. Give each run a key of its own.");
  }

  private async find(id: string): Promise<RunHandle | undefined> {
    const run = RunId.safeParse(id).success ? await RunHandle.open(this.session.bus, id) : undefined;
    return run?.state.caller?.token === this.token.name ? run : undefined;
  }

  private pathOf(task: string): string {
    const { tasks } = this.token;
    const path = tasks.get(task);
    if (path !== undefined) return path;
    throw new Denial(
      "forbidden",
      `This token has no task "${task}". Its tasks are: ${[...tasks.keys()].join(", ") || "none"}.`,
    );
  }

  private async ceilingOf(run: RunHandle): Promise<Limits> {
    return (await outlineTask(this.pathOf(taskOf(run)))).limits;
  }

  /** A token's name holds no slash, so no choice of `name` gives another token's. */
  private scoped(name: string): string {
    return `token:${this.token.name}/${name}`;
  }
}

/** The request is well formed, so what refuses it is the state of the run. */
function asConflict(error: unknown): never {
  throw error instanceof UsageError ? new Denial("conflict", error.message) : error;
}

const taskOf = ({ state }: RunHandle): string => state.caller?.task ?? "";

/** Lowers each limit that is higher than the task's. */
function clamp(limits: Limits, ceiling: Limits): Limits {
  const clamped = { ...limits };
  for (const key of Object.keys(ceiling) as (keyof Limits)[]) clamped[key] = Math.min(limits[key], ceiling[key]);
  return clamped;
}

/** Refuses a limit that is higher than the task's. */
function within(ceiling: Limits, asked: TaskLimits = {}): TaskLimits {
  const most = { ...ceiling, usd: toUsd(ceiling.nanos), time: ceiling.timeMs };
  for (const [key, value] of Object.entries(asked) as [keyof TaskLimits, number][]) {
    const shown = key === "time" ? `${most.time / 1000}s` : most[key];
    if (value > most[key])
      throw new UsageError(`limits.${key}: the task allows at most ${shown}. Ask for that or less.`);
  }
  return asked;
}

/** The same for two requests that differ only in the order of their keys. */
function fingerprint(request: object): string {
  const sorted = (_: string, value: unknown): unknown =>
    typeof value === "object" && value !== null
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return digest(JSON.stringify(request, sorted));
}
