import type { App } from "@errand/app";
import { latestRun, startBranch } from "@errand/app/branch";
import { cancelRun } from "@errand/app/cancel";
import { findRuns } from "@errand/app/list";
import { loadTask } from "@errand/app/load";
import { messageRun } from "@errand/app/message";
import { prepareRun } from "@errand/app/prepare";
import type { RunHandle } from "@errand/app/run";
import { SharedSession } from "@errand/app/shared-session";
import { startRun } from "@errand/app/start";
import type { Judge } from "@errand/checks";
import { messageOf, nearest, UsageError } from "@errand/protocol";
import { type LoadedConfig, parseOrExplain, type TaskOutline } from "@errand/task";
import type { CallToolResult, ServerContext, Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import {
  CancelArguments,
  ContinueArguments,
  GetArguments,
  ListArguments,
  MessageArguments,
  StartArguments,
} from "./arguments.ts";
import { confined } from "./inputs.ts";
import { listOf, RunList, RunReport, reportOf } from "./report.ts";
import { describeTask, TaskFolder } from "./task-folder.ts";
import { waitFor } from "./waiting.ts";

const FAILURES = ["rejected", "stopped", "failed", "cancelled"];

const jsonSchema = (schema: z.ZodObject): Tool["inputSchema"] => {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return rest as Tool["inputSchema"];
};

const toolOf = (name: string, description: string, args: z.ZodObject, more?: Partial<Tool>): Tool => ({
  name,
  description,
  inputSchema: jsonSchema(args),
  outputSchema: jsonSchema(RunReport),
  ...more,
});

const OWN_TOOLS = [
  toolOf("get_run", "Waits for a run, and gives its status, output and cost. It spends nothing.", GetArguments, {
    annotations: { readOnlyHint: true },
  }),
  toolOf(
    "continue_run",
    "Asks a finished run for more. A new run goes on with all that it knew, under a new budget.",
    ContinueArguments,
  ),
  toolOf("cancel_run", "Ends a run for good.", CancelArguments, { annotations: { idempotentHint: true } }),
  toolOf("message_run", "Sends a running run a message, which it reads at its next step.", MessageArguments),
  toolOf("list_runs", "Lists the runs of these tasks, newest first.", ListArguments, {
    outputSchema: jsonSchema(RunList),
    annotations: { readOnlyHint: true },
  }),
];

/** A tool for each task under a folder, and the tools for their runs. */
export class Tools {
  private readonly shared: SharedSession;
  private readonly judge: Judge;
  private readonly taskFolder: TaskFolder;

  constructor(app: App, judge: Judge, folder: string) {
    this.shared = new SharedSession(app);
    this.judge = judge;
    this.taskFolder = new TaskFolder(
      folder,
      OWN_TOOLS.map(({ name }) => name),
      app.warn,
    );
  }

  async tasks(): Promise<Tool[]> {
    const { tasks } = await this.taskFolder.read();
    return Array.from(tasks, ([name, task]) => toolOf(name, describeTask(task), StartArguments, { title: task.name }));
  }

  async list(): Promise<Tool[]> {
    return [...(await this.tasks()), ...OWN_TOOLS];
  }

  /** A mistake is a result too, so that the client's model can read it and try again. */
  async call(name: string, args: unknown, context: ServerContext): Promise<CallToolResult> {
    try {
      const result = await this.act(name, args ?? {}, context);
      const isError = !["cancel_run", "message_run"].includes(name) && FAILURES.includes(`${result.status}`);
      return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: result, isError };
    } catch (error) {
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    }
  }

  private async act(name: string, args: unknown, context: ServerContext): Promise<RunReport | RunList> {
    const { shared, judge } = this;
    const { app } = shared;
    const { tasks, problems } = await this.taskFolder.read();
    const outlines = [...tasks.values()];
    const waitAndReport = (
      id: string,
      waitSeconds: number,
      part?: Parameters<typeof reportOf>[2],
    ): Promise<RunReport> =>
      this.withRun(id, outlines, async (run) => {
        await waitFor(shared, run, waitSeconds, context);
        return reportOf(judge, run, part);
      });
    const confine = (inputs: Parameters<typeof confined>[0], loaded?: LoadedConfig): ReturnType<typeof confined> =>
      confined(inputs, this.taskFolder.folder, outlines, loaded?.source.path, app.home.path);

    switch (name) {
      case "get_run": {
        const { id, waitSeconds, ...part } = parseOrExplain(GetArguments, args);
        return waitAndReport(id, waitSeconds, part);
      }
      case "list_runs": {
        const { status, task, ...rest } = parseOrExplain(ListArguments, args);
        const names = outlines.map((outline) => outline.name).filter((offered) => !task || offered === task);
        const filter = { ...rest, status: status && [status].flat(), task: names };
        return listOf(app.hasRuns ? await shared.use(({ bus }) => findRuns(bus, filter)) : []);
      }
      case "message_run": {
        const { id, text } = parseOrExplain(MessageArguments, args);
        await this.withRun(id, outlines, (run) => shared.use((session) => messageRun(session, run, text)));
        const report = await waitAndReport(id, 0);
        return { ...report, detail: `The message is read at the run's next step. ${report.detail ?? ""}`.trim() };
      }
      case "cancel_run":
        return this.withRun(parseOrExplain(CancelArguments, args).id, outlines, async (run) => {
          await cancelRun(run);
          return reportOf(judge, run);
        });
      case "continue_run": {
        const { id, inputs = {}, newId: key, waitSeconds, ...asked } = parseOrExplain(ContinueArguments, args);
        const request = { ...asked, given: await confine(inputs, await app.loadConfig()), key };
        const isLatest = app.hasRuns && asked.step === undefined;
        const named = isLatest ? await shared.use(async ({ bus }) => (await latestRun(bus, id)).id) : id;
        const from = await this.withRun(named, outlines, async (run) => run.id);
        return waitAndReport(await shared.launch((session) => startBranch(session, from, request, judge)), waitSeconds);
      }
    }

    const outline = tasks.get(name);
    if (!outline) {
      const fix = tasks.size > 0 ? ` The nearest task is ${nearest(name, tasks.keys())}.` : "";
      throw new UsageError(
        [`There is no tool ${name}.${fix}`, ...problems.map((one) => `Left out: ${one}`)].join("\n"),
      );
    }
    const { details, inputs = {}, labels, id, waitSeconds } = parseOrExplain(StartArguments, args);
    const loaded = await app.loadConfig();
    const task = await loadTask(app, outline.path, { given: await confine(inputs, loaded) }, judge);
    if (details?.trim()) task.job.goal += `\n\n${details}`;
    const prepared = await prepareRun(app, task, { loaded, choice: {}, labels });
    const started = await shared.launch((session) => startRun(session, prepared, { key: id }));
    // The key may have started a run of another task before.
    return waitAndReport(await this.withRun(started, [outline], async (run) => run.id), waitSeconds);
  }

  /** The home may hold other runs, which are not a client's to see or to end. */
  private withRun<T>(id: string, tasks: TaskOutline[], work: (run: RunHandle) => Promise<T>): Promise<T> {
    if (!this.shared.app.hasRuns) throw new UsageError(`There is no run ${id}. Call a task's tool to start one.`);
    return this.shared.withRun(id, (run) => {
      if (tasks.some(({ name }) => name === run.state.plan.name)) return work(run);
      throw new UsageError(
        `The id ${id} belongs to a run of another task, which is not offered here. Call list_runs for the runs that you may use.`,
      );
    });
  }
}
