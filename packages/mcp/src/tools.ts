import { loadConfig, type RunHandle, type TaskOutline } from "@errand/client";
import { messageOf, nearest, UsageError } from "@errand/protocol";
import type { CallToolResult, ServerContext, Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Runs } from "../library/runs.ts";
import { hasRuns } from "../session.ts";
import { CancelArguments, GetArguments, parseArguments, StartArguments } from "./arguments.ts";
import { confined } from "./inputs.ts";
import { describeTask, Offers } from "./offers.ts";
import { Outcome, outcomeOf } from "./outcome.ts";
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
  outputSchema: jsonSchema(Outcome),
  ...more,
});

const OWN_TOOLS = [
  toolOf("get_run", "Waits for a run, and gives its status, output and cost. It spends nothing.", GetArguments, {
    annotations: { readOnlyHint: true },
  }),
  toolOf("cancel_run", "Ends a run for good.", CancelArguments, { annotations: { idempotentHint: true } }),
];

/** A tool for each task under a folder, and two for their runs. */
export class Tools {
  private readonly runs: Runs;
  private readonly offers: Offers;
  private readonly configFlag: string | undefined;

  constructor(runs: Runs, folder: string, configFlag: string | undefined) {
    this.runs = runs;
    this.offers = new Offers(
      folder,
      OWN_TOOLS.map(({ name }) => name),
    );
    this.configFlag = configFlag;
  }

  async tasks(): Promise<Tool[]> {
    const { tasks } = await this.offers.read();
    return Array.from(tasks, ([name, task]) => toolOf(name, describeTask(task), StartArguments, { title: task.name }));
  }

  async list(): Promise<Tool[]> {
    return [...(await this.tasks()), ...OWN_TOOLS];
  }

  /** A mistake is a result too, so that the client's model can read it and try again. */
  async call(name: string, args: unknown, context: ServerContext): Promise<CallToolResult> {
    try {
      const outcome = await this.act(name, args, context);
      const isError = name !== "cancel_run" && FAILURES.includes(outcome.status);
      return { content: [{ type: "text", text: JSON.stringify(outcome) }], structuredContent: outcome, isError };
    } catch (error) {
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    }
  }

  private async act(name: string, args: unknown, context: ServerContext): Promise<Outcome> {
    const { runs } = this;
    const { tasks, problems } = await this.offers.read();
    const outlines = [...tasks.values()];
    if (name === "cancel_run") {
      return this.withRun(parseArguments(CancelArguments, args).id, outlines, async (run) => {
        await run.cancel();
        await run.settled();
        return outcomeOf(runs, run);
      });
    }
    if (name === "get_run") {
      const { id, waitSeconds, offset } = parseArguments(GetArguments, args);
      return this.withRun(id, outlines, async (run) => {
        await waitFor(runs, run, waitSeconds, context);
        return outcomeOf(runs, run, offset);
      });
    }

    const outline = tasks.get(name);
    if (!outline) {
      const fix = tasks.size > 0 ? ` The nearest task is ${nearest(name, tasks.keys())}.` : "";
      throw new UsageError(
        [`There is no tool ${name}.${fix}`, ...problems.map((one) => `Left out: ${one}`)].join("\n"),
      );
    }
    const { details, inputs = {}, labels, id, waitSeconds } = parseArguments(StartArguments, args);
    const configFile = (await loadConfig(this.configFlag))?.source.path;
    const task = await runs.load(outline.path, {
      given: await confined(inputs, this.offers.folder, outlines, configFile),
    });
    if (details?.trim()) task.job.goal += `\n\n${details}`;
    const started = await runs.start(task, { choice: {}, labels }, id);
    return this.withRun(started, [outline], async (run) => {
      await waitFor(runs, run, waitSeconds, context);
      return outcomeOf(runs, run);
    });
  }

  /** The home may hold other runs, which are not a client's to see or to end. */
  private withRun(id: string, tasks: TaskOutline[], work: (run: RunHandle) => Promise<Outcome>): Promise<Outcome> {
    if (!hasRuns()) throw new UsageError(`There is no run ${id}. Call a task's tool to start one.`);
    return this.runs.withRun(id, (run) => {
      if (tasks.some(({ name }) => name === run.state.plan.name)) return work(run);
      throw new UsageError(`The id ${id} belongs to a run of another task. Give another.`);
    });
  }
}
