import { ToolDefinition, ToolName } from "@errand/protocol";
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

export function definitionsFor(agent: Agent): Promise<ToolDefinition[]> {
  const { assignment } = agent;
  return Promise.all(
    assignment.tools.map(async (granted) => {
      const users = assignment.plan.tools?.find(({ name }) => name === granted);
      if (users) return ToolDefinition.parse(users);
      const name = ToolName.parse(granted);
      const { description, parameters } =
        name === "delegate" ? delegateFor(assignment) : { ...TOOLS[name], ...(await TOOLS[name].tailor?.(agent)) };
      return { name, description, parameters: shapeOf(parameters) };
    }),
  );
}
