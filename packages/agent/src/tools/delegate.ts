import { canSee } from "@errand/models";
import {
  type Delegation,
  type DelegationOutcome,
  Duration,
  isRecursive,
  type Model,
  nearest,
  RecursiveTool,
  type Reported,
  ToolName,
  type ToolResult,
  toNanos,
  usd,
} from "@errand/protocol";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import { itemsOf } from "./each.ts";
import { skillNamed } from "./skills.ts";
import type { Tool } from "./tool.ts";
import { hasViewableFile } from "./view.ts";

const FILES_NAMED_MAX = 20;
const USD_MAX = 1e6;
const STEPS_MAX = 1e9;

const DelegateArguments = z.object({
  task: z.string().min(1),
  context: z.string().optional(),
  files: z.array(z.string()).optional().describe("paths or globs; default: the inputs"),
  tools: z.array(z.string()).optional().describe("default: yours"),
  skills: z.array(z.string()).optional().describe("default: yours"),
  pool: z.string().optional(),
  schema: z.record(z.string(), z.unknown()).optional().describe("JSON Schema for its result"),
  limits: z
    .object({
      usd: z.number().nonnegative().max(USD_MAX),
      steps: z.int().positive().max(STEPS_MAX),
      time: z.string().describe("like 90s"),
    })
    .partial()
    .optional(),
  worker: z.string().optional().describe("a finished worker's id, to send it back to work in its own context"),
  each: z.string().optional().describe("a glob or a table (CSV, XLSX, JSON, JSONL): a worker for each file or row"),
  chunk: z.int().positive().optional().describe("with each: files or rows for one worker"),
});

const WithoutSkills = DelegateArguments.omit({ skills: true });

export const CodeDelegateArguments = DelegateArguments.omit({ each: true, chunk: true });

const BACKGROUND = {
  background: z.boolean().optional().describe("true to get its id at once, and its report from wait"),
};
const Recursive = DelegateArguments.extend(BACKGROUND);
const RecursiveWithoutSkills = WithoutSkills.extend(BACKGROUND);
type Arguments = z.infer<typeof Recursive>;

export const delegateArguments = ({ assignment }: Agent): z.ZodType<Arguments> =>
  isRecursive(assignment.plan) ? Recursive : DelegateArguments;

export const delegateFor = (agent: Agent): Pick<Tool, "description" | "parameters"> => ({
  description: describeDelegate(agent),
  parameters:
    agent.assignment.skills.length > 0
      ? delegateArguments(agent)
      : isRecursive(agent.assignment.plan)
        ? RecursiveWithoutSkills
        : WithoutSkills,
});

function describeDelegate(agent: Agent): string {
  const { model, plan } = agent.assignment;
  const hasImages = hasViewableFile(agent);
  const pools = plan.lineup.pools.map(({ name, description, model: theirs }) => {
    const sight = hasImages && (canSee(theirs) ? "sees images, with `view`" : "cannot see images");
    const notes = [description, comparePrices(theirs, model), sight].filter(Boolean);
    return notes.length > 0 ? `${name} (${notes.join("; ")})` : name;
  });
  return (
    "Hands a task to a worker, which sees only this brief, its files and the output's visible checks, and returns a " +
    "report, in which only `host` is not its own word. Its files then appear under its id, like w1/a.json. Delegations in one reply run in parallel. " +
    `Pools, the first by default: ${pools.join(", ")}.`
  );
}

function comparePrices(theirs: Model, mine: Model): string | undefined {
  const [their, my] = [theirs.price.input + theirs.price.output, mine.price.input + mine.price.output];
  return my > 0 ? `costs ${Number(((100 * their) / my).toPrecision(2))}% of what you do` : undefined;
}

export async function delegationOf(args: Arguments, agent: Agent, workspace = agent.workspace): Promise<Delegation> {
  const { task, context, schema, pool, worker, background, limits = {} } = args;
  if (args.each !== undefined && worker !== undefined)
    throw new ToolError('"each" starts new workers, so leave "worker" out.');
  const files = args.files && workspace.withTargets(args.files.flatMap((pattern) => workspace.require(pattern)));
  return {
    brief: { task, context, files, schema, background },
    allowance: {
      nanos: limits.usd === undefined ? undefined : toNanos(limits.usd),
      steps: limits.steps,
      timeMs: limits.time === undefined ? undefined : milliseconds(limits.time),
    },
    tools: args.tools?.flatMap((name) => toolsNamed(agent, name)),
    skills: args.skills?.map((name) => skillNamed(agent, name)),
    pool,
    worker,
    each: args.each === undefined ? undefined : await itemsOf(agent, args.each, args.chunk),
  };
}

function milliseconds(time: string): number {
  const { data } = Duration.safeParse(/^[\d.]+$/.test(time) ? `${time}s` : time);
  if (!data) throw new ToolError("limits.time must be like 90s or 5m.");
  return data;
}

function toolsNamed({ assignment: { plan } }: Agent, written: string): string[] {
  // OpenAI's models know their tools under this prefix.
  const name = written.replace(/^functions\./, "");
  const added = isRecursive(plan) ? RecursiveTool.options : [];
  const known = [...ToolName.options, ...added, ...(plan.tools ?? []).map((tool) => tool.name)];
  if (known.includes(name)) return [name];
  const ofSource = plan.tools?.filter(({ source }) => source === name) ?? [];
  if (ofSource.length > 0) return ofSource.map((tool) => tool.name);
  throw new ToolError(`There is no tool "${written}" to grant; the nearest is ${nearest(written, known)}.`);
}

export function renderOutcome(agent: Agent, asked: Delegation, outcome: DelegationOutcome): ToolResult {
  if ("refused" in outcome) return { text: `Error: ${outcome.refused}`, isError: true };
  if ("started" in outcome) return { text: JSON.stringify({ worker: outcome.started, status: "running" }) };
  const withheld = asked.tools?.filter((name) => name !== "report" && !agent.assignment.tools.includes(name));
  return { text: JSON.stringify(renderReport(outcome, withheld)) };
}

/**
 * What the host knows comes before what the worker says, so that a cut takes the worker's words first.
 * @param withheld the tools that the parent asked for and could not grant
 */
export function renderReport({ worker, steps, nanos, report }: Reported, withheld: string[] = []): object {
  const { status, files, facts, byHost, summary, data, checked, unsure } = report;
  const host = [
    ...(byHost ? [summary] : []),
    ...(report.effects?.map((call) => `It had called ${call}`) ?? []),
    ...facts,
    ...(withheld.length > 0 ? [`It was not granted ${withheld.join(", ")}, which you do not have.`] : []),
    ...(files.length > FILES_NAMED_MAX ? [`There are ${files.length} files under ${worker}/.`] : []),
  ];
  return {
    worker,
    status,
    files: files.slice(0, FILES_NAMED_MAX).map((path) => `${worker}/${path}`),
    host: host.length > 0 ? host : undefined,
    steps,
    cost: usd(nanos),
    summary: byHost ? undefined : summary,
    checked,
    unsure,
    data,
  };
}
