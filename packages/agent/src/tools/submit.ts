import {
  type Candidate,
  clip,
  count,
  draftOf,
  type FileRef,
  isWorkbook,
  type Output,
  type Verdict,
} from "@errand/protocol";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { gatherWork, listPaths } from "../changes/work.ts";
import { submitOnlyChecks } from "../demands.ts";
import { ToolError } from "../errors.ts";
import { tool } from "./tool.ts";

const NOTE_MAX = 1000;
const WORKERS = "workers whose files to lay over yours, like w1 or w1,w2";
const Note = z.string().optional().describe("a caveat that the user should hear");

/** The task's output, if it is changes to a folder and this agent has no schema of its own. */
export const changesFor = ({ assignment: { plan, schema } }: Agent): Output | undefined =>
  plan.output?.changes && schema === undefined ? plan.output : undefined;

export const check = tool({
  description:
    "Tests a file against the conditions that you were given, hidden checks aside. Use it as often as you like.",
  parameters: z.object({ path: z.string() }),
  async tailor(agent) {
    if (!changesFor(agent)) return {};
    return {
      description: "Lists which of your changes count, and which are ignored. It does not run the hidden checks.",
      parameters: z.object({ path: z.string().describe(`. for your own files, or ${WORKERS}`) }),
    };
  },
  async run({ path: written }, agent, key) {
    const output = changesFor(agent);
    if (output) return checkChanges(agent, key, output, written);
    const { path, ref } = agent.workspace.find(written);
    const { schema, plan } = agent.assignment;
    if (schema === undefined && !plan.output) throw new ToolError("There is no schema or check to test it against.");
    const verdict = await checkFile(agent, key, path, ref);
    return (
      describeCheck(path, verdict) + (verdict.kind === "passed" && schema === undefined ? notRun(plan.output) : "")
    );
  },
});

function notRun(output: Output | undefined): string {
  const rest = submitOnlyChecks(output);
  return rest && ` ${rest.replace("the", "The")} were not run.`;
}

async function checkChanges(agent: Agent, key: string, output: Output, named: string): Promise<string> {
  const { patch, counted, remarks } = await gatherWork(agent, output, named);
  const verdict = await checkFile(agent, key, output.file, patch);
  if (verdict.kind !== "passed") return [describeCheck("The work", verdict), ...remarks].join("\n");
  return [`These changes count: ${listPaths(counted)}.${notRun(output)}`, ...remarks].join("\n");
}

export async function checkFile(agent: Agent, key: string, path: string, file: FileRef): Promise<Verdict> {
  const candidate: Candidate = { mode: "check", path, file, schema: agent.assignment.schema };
  return (await agent.ask("judge", { key, candidate })).verdict;
}

export function describeCheck(path: string, verdict: Verdict): string {
  switch (verdict.kind) {
    case "passed":
      return [
        `${path} passes${verdict.records === null ? "" : `, with ${count(verdict.records, "record")}`}.`,
        ...(verdict.emptyFields ? [`No record has a value for ${verdict.emptyFields.join(" or ")}.`] : []),
      ].join(" ");
    case "failed":
      return [`${path} fails:`, ...verdict.problems].join("\n");
    case "broken":
      return `${path} could not be checked: ${verdict.message}`;
  }
}

const SubmitArguments = z.object({
  path: z.string().optional().describe("default: the output's name"),
  script: z.string().optional().describe("the path of the script that made it"),
  note: Note,
});
const WithoutScript = SubmitArguments.omit({ script: true });

export const submit = tool({
  description: "Hands any of your files to the validator as the output. Acceptance ends the run.",
  parameters: SubmitArguments,
  async tailor(agent) {
    if (!changesFor(agent)) return agent.assignment.plan.reuse === undefined ? { parameters: WithoutScript } : {};
    return {
      description: "Hands your changes to the validator as the output. Acceptance ends the run.",
      parameters: z.object({ path: z.string().optional().describe(WORKERS), note: Note }),
    };
  },
  async run({ path: written, script: named, note }, agent, key) {
    const script = named !== undefined && agent.assignment.plan.reuse !== undefined && agent.workspace.find(named);
    let found: Submission;
    try {
      found = await findSubmission(agent, written);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      throw new ToolError(await failSubmit(agent, key, error.message));
    }
    const candidate: Candidate = {
      mode: "submit",
      path: found.path,
      file: found.ref,
      note: note && clip(note, NOTE_MAX),
      script: script ? { path: script.path, file: script.ref } : undefined,
    };
    // Only a refusal comes back: any other verdict ends or stops the run.
    throw new ToolError(describeRefusal(await agent.ask("judge", { key, candidate }), found.remarks));
  },
});

interface Submission {
  path: string;
  ref: FileRef;
  remarks?: string[];
}

async function findSubmission(agent: Agent, written: string | undefined): Promise<Submission> {
  const output = changesFor(agent);
  if (!output) return agent.workspace.find(written ?? defaultPath(agent));
  const { patch, remarks } = await gatherWork(agent, output, written ?? "");
  return { path: output.file, ref: patch, remarks };
}

/** A workbook's records may be in any file that has the workbook's name, whatever its extension. */
function defaultPath({ assignment, workspace }: Agent): string {
  const file = assignment.plan.output?.file ?? "";
  if (!isWorkbook(file)) return file;
  const names = ["json", "jsonl", "csv"].map((extension) => file.replace(/\w+$/, extension));
  return [...names, file].find((name) => workspace.written.has(name)) ?? draftOf(file);
}

/** Spends a repair on something that the validator need not look at. */
export async function failSubmit(agent: Agent, key: string, problem: string): Promise<string> {
  return describeRefusal(await agent.ask("judge", { key, candidate: { problem } }));
}

function describeRefusal(
  { verdict, repairsLeft }: { verdict: Verdict; repairsLeft: number },
  remarks: string[] = [],
): string {
  const problems = verdict.kind === "failed" ? verdict.problems : [];
  return ["Not accepted:", ...problems, ...remarks, `You may submit ${count(repairsLeft + 1, "more time")}.`].join(
    "\n",
  );
}
