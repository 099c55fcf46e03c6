import { ANSWER_TOOL, isRecursive, RecursiveTool, ToolDefinition, ToolName, VERDICT_TOOL } from "@errand/protocol";
import type { Agent } from "../agent.ts";
import { answerDefinition } from "./answer.ts";
import { shapeOf } from "./arguments.ts";
import { runCode, runCodeWithSessions } from "./code.ts";
import { RECURSIVE_TOOLS } from "./coordination.ts";
import { delegateFor } from "./delegate.ts";
import { ask } from "./external.ts";
import { editFile, listFiles, readFile, search, writeFile } from "./files.ts";
import { report } from "./report.ts";
import { loadSkill } from "./skills.ts";
import { check, submit } from "./submit.ts";
import type { Tool } from "./tool.ts";
import { verdict } from "./verdict.ts";
import { hasUseForView, view } from "./view.ts";

/** `delegate` is not here, because its calls run as a group. */
export const TOOLS: Record<Exclude<ToolName, "delegate">, Tool> = {
  list_files: listFiles,
  read_file: readFile,
  search,
  view,
  write_file: writeFile,
  edit_file: editFile,
  run_code: runCode,
  load_skill: loadSkill,
  check,
  submit,
  ask,
  report,
};

/** The built-in tool that a name stands for in an agent's calls. */
export function builtInTool({ assignment }: Agent, name: string): Tool | undefined {
  if (assignment.rubric && name === VERDICT_TOOL) return verdict;
  if (name === "run_code" && isRecursive(assignment.plan)) return runCodeWithSessions;
  const { data: added } = RecursiveTool.safeParse(name);
  if (added) return RECURSIVE_TOOLS[added];
  const { data: known } = ToolName.safeParse(name);
  return known && known !== "delegate" ? TOOLS[known] : undefined;
}

/** The granted tools that the model is told of. The built-in `view` is left out while the model has no use for it. */
export function toolsOnOffer(agent: Agent): string[] {
  const { tools, plan } = agent.assignment;
  const offersView = plan.tools?.some(({ name }) => name === "view") || hasUseForView(agent);
  return tools.filter((name) => name !== "view" || offersView);
}

/** Offers `view` once the agent's first image or PDF has come, as from its code or from a tool. */
export async function offerView(agent: Agent): Promise<void> {
  const { system, tools, rules, advised, isPaused } = agent.transcript;
  if (advised || isPaused || tools.some(({ name }) => name === "view") || !hasUseForView(agent)) return;
  agent.note({ type: "agent.prompted", system, tools: [...tools, ...(await definitionsFor(agent, ["view"]))], rules });
}

export function definitionsFor(agent: Agent, names: string[] = toolsOnOffer(agent)): Promise<ToolDefinition[]> {
  const { assignment } = agent;
  return Promise.all(
    names.map(async (granted) => {
      const users = assignment.plan.tools?.find(({ name }) => name === granted);
      if (users) return ToolDefinition.parse(users);
      const { rows, output } = assignment.plan;
      if (rows && granted === ANSWER_TOOL) return answerDefinition(rows, output);
      const tool = builtInTool(agent, granted);
      if (!tool && granted !== "delegate") throw new Error(`This version has no tool ${granted}.`);
      const { description, parameters } = tool ? { ...tool, ...(await tool.tailor?.(agent)) } : delegateFor(agent);
      return { name: granted, description, parameters: shapeOf(parameters) };
    }),
  );
}
