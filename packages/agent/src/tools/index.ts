import { ToolDefinition, ToolName, VERDICT_TOOL } from "@errand/protocol";
import type { Agent } from "../agent.ts";
import { shapeOf } from "./arguments.ts";
import { runCode } from "./code.ts";
import { delegateFor } from "./delegate.ts";
import { ask } from "./external.ts";
import { editFile, listFiles, readFile, search, writeFile } from "./files.ts";
import { report } from "./report.ts";
import { loadSkill } from "./skills.ts";
import { check, submit } from "./submit.ts";
import type { Tool } from "./tool.ts";
import { verdict } from "./verdict.ts";

/** `delegate` is not here, because its calls run as a group. */
export const TOOLS: Record<Exclude<ToolName, "delegate">, Tool> = {
  list_files: listFiles,
  read_file: readFile,
  search,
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
  const { data: known } = ToolName.safeParse(name);
  return known && known !== "delegate" ? TOOLS[known] : undefined;
}

export function definitionsFor(agent: Agent): Promise<ToolDefinition[]> {
  const { assignment } = agent;
  return Promise.all(
    assignment.tools.map(async (granted) => {
      const users = assignment.plan.tools?.find(({ name }) => name === granted);
      if (users) return ToolDefinition.parse(users);
      const tool = builtInTool(agent, granted);
      if (!tool && granted !== "delegate") throw new Error(`This version has no tool ${granted}.`);
      const { description, parameters } = tool ? { ...tool, ...(await tool.tailor?.(agent)) } : delegateFor(assignment);
      return { name: granted, description, parameters: shapeOf(parameters) };
    }),
  );
}
