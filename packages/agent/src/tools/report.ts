import { posix } from "node:path";
import { checksRun, clip, draftOf, isRawJSON, Report, type Verdict, visibleChecks } from "@errand/protocol";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { filesOfWork, gatherWork, listPaths } from "../changes/work.ts";
import { submitOnlyChecks } from "../demands.ts";
import { ToolError } from "../errors.ts";
import { unquote } from "./numerals.ts";
import { checkFile, describeCheck } from "./submit.ts";
import { tool } from "./tool.ts";

const FILES_CHECKED_MAX = 3;
const FACT_MAX = 600;

export const report = tool({
  description: "Ends your work. Keep it short: anything large belongs in a file.",
  parameters: z.object({
    status: Report.shape.status,
    summary: z.string(),
    files: z.array(z.string()).optional().describe("to hand over; default: all that you wrote"),
    data: z.unknown().optional().describe("a small result, as any JSON"),
    checked: z.string().optional().describe("what you verified"),
    unsure: z.string().optional().describe("what you could not"),
  }),
  async run({ files: named, ...said }, agent, key) {
    const { workspace } = agent;
    let files = [...new Set(named?.flatMap((pattern) => workspace.match(pattern)) ?? workspace.products())];
    const missing = named?.filter((pattern) => workspace.match(pattern).length === 0) ?? [];
    const facts = missing.map((path) => `${path} is missing: the worker named it, but there is no such file.`);

    const verdicts = await checkFiles(agent, key, files);
    for (const [path, verdict] of verdicts) facts.push(describeFile(agent, path, verdict));
    let refuted = missing.length > 0;
    if (agent.assignment.schema !== undefined && !verdicts.some(([, verdict]) => verdict.kind === "passed")) {
      refuted ||= said.data === undefined;
      if (said.data !== undefined) {
        said.data = typeof said.data === "string" ? unquoteStructure(said.data) : said.data;
        facts.push(await checkData(agent, key, said.data, said.status === "done"));
      } else if (verdicts.length === 0) {
        facts.push("Nothing was reported that the schema could be checked against.");
      }
    }

    const { output } = agent.assignment.plan;
    if (output?.changes) {
      const work = await gatherWork(agent, output, "");
      files = [...new Set([...files, ...(await filesOfWork(agent, output, work))])];
      facts.push(`Its changes that count: ${listPaths(work.counted) || "none"}.`, ...work.remarks);
    }

    agent.answer({ text: "Your report was delivered." });
    return agent.leave({
      kind: "report",
      report: { ...said, files, facts: facts.map((fact) => clip(fact, FACT_MAX)), refuted: refuted || undefined },
    });
  },
});

/** Checks what looks like the result, so that the parent need not take the worker's word or spend a step on it. */
async function checkFiles(agent: Agent, key: string, files: string[]): Promise<[string, Verdict][]> {
  const { schema, plan } = agent.assignment;
  const isResult = (path: string): boolean =>
    schema === undefined
      ? !plan.output?.changes && posix.basename(path) === posix.basename(draftOf(plan.output?.file ?? ""))
      : /\.(jsonl?|csv)$/i.test(path);
  const verdicts: [string, Verdict][] = [];
  for (const [index, path] of files.filter(isResult).slice(0, FILES_CHECKED_MAX).entries()) {
    verdicts.push([path, await checkFile(agent, `${key}.${index}`, path, agent.workspace.find(path).ref)]);
  }
  return verdicts;
}

/** A bare "passes" would read as a promise that `submit` will accept the file. */
function describeFile({ id, assignment: { schema, plan } }: Agent, path: string, verdict: Verdict): string {
  const name = `${id}/${path}`;
  const { output } = plan;
  if (verdict.kind !== "passed" || !output) return describeCheck(name, verdict);
  if (schema !== undefined) return describeCheck(name, verdict) + checksRun(["your schema"], "the task's checks");
  const rest = submitOnlyChecks(output);
  if (!rest) return describeCheck(name, verdict);
  const visible = visibleChecks(output);
  if (visible.length === 0)
    return `${name} was not checked: the task has only ${rest.replaceAll("the ", "")}, which run when you submit.`;
  return describeCheck(name, verdict) + checksRun(visible, rest);
}

async function checkData(agent: Agent, key: string, data: unknown, mustFit: boolean): Promise<string> {
  const verdict = await checkFile(
    agent,
    `${key}.data`,
    "data.json",
    await agent.workspace.blobs.put(JSON.stringify(data)),
  );
  const fact = describeCheck("data", verdict);
  if (verdict.kind !== "failed" || !mustFit) return fact;
  throw new ToolError(`Not delivered, as ${fact}\nMend it to fit your schema, or report partial or blocked.`);
}

function unquoteStructure(text: string): unknown {
  const value = unquote(text);
  return typeof value === "object" && value !== null && !isRawJSON(value) ? value : text;
}
