import { type Candidate, clip, count, type FileRef, isHidden, type Verdict } from "@errand/protocol";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { ToolError, tool } from "./tool.ts";

const NOTE_MAX = 1000;

export const check = tool({
  description:
    "Tests a file against the conditions that you were given, hidden checks aside. Use it as often as you like.",
  parameters: z.object({ path: z.string() }),
  async run({ path: written }, agent, key) {
    const { path, ref } = agent.workspace.find(written);
    const { schema, plan } = agent.assignment;
    if (schema === undefined && !plan.output) throw new ToolError("There is no schema or check to test it against.");
    const verdict = await checkFile(agent, key, path, ref);
    const hasMore = verdict.kind === "passed" && schema === undefined && plan.output?.checks.some(isHidden);
    return describeCheck(path, verdict) + (hasMore ? " The hidden checks were not run." : "");
  },
});

export async function checkFile(agent: Agent, key: string, path: string, file: FileRef): Promise<Verdict> {
  const candidate: Candidate = { mode: "check", path, file, schema: agent.assignment.schema };
  return (await agent.ask("judge", { key, candidate })).verdict;
}

export function describeCheck(path: string, verdict: Verdict): string {
  switch (verdict.kind) {
    case "passed":
      return `${path} passes${verdict.records === null ? "" : `, with ${count(verdict.records, "record")}`}.`;
    case "failed":
      return [`${path} fails:`, ...verdict.problems].join("\n");
    case "broken":
      return `${path} could not be checked: ${verdict.message}`;
  }
}

export const submit = tool({
  description: "Hands any of your files to the validator as the output. Acceptance ends the run.",
  parameters: z.object({
    path: z.string().optional().describe("default: the output's name"),
    note: z.string().optional().describe("a caveat that the user should hear"),
  }),
  async run({ path: written, note }, agent, key) {
    let candidate: Candidate;
    try {
      const { path, ref } = agent.workspace.find(written ?? agent.assignment.plan.output?.file ?? "");
      candidate = { mode: "submit", path, file: ref, note: note && clip(note, NOTE_MAX) };
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      throw new ToolError(await failSubmit(agent, key, error.message));
    }
    // Only a refusal comes back: any other verdict ends or stops the run.
    throw new ToolError(describeRefusal(await agent.ask("judge", { key, candidate })));
  },
});

/** Spends a repair on something that the validator need not look at. */
export async function failSubmit(agent: Agent, key: string, problem: string): Promise<string> {
  return describeRefusal(await agent.ask("judge", { key, candidate: { problem } }));
}

function describeRefusal({ verdict, repairsLeft }: { verdict: Verdict; repairsLeft: number }): string {
  const problems = verdict.kind === "failed" ? verdict.problems : [];
  return ["Not accepted:", ...problems, `You may submit ${count(repairsLeft + 1, "more time")}.`].join("\n");
}
