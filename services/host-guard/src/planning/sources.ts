import {
  type Config,
  isRecursive,
  misspelt,
  type Plan,
  RecursiveTool,
  ToolName,
  UsageError,
  type UserTool,
} from "@errand/protocol";
import type { Toolbox, ToolConfig } from "@errand/toolhost";
import type { HostConfig } from "./host-config.ts";

/** The names that no tool of the user's may take. The policy `state` offers `update_state`. */
const TAKEN = [...ToolName.exclude(["view"]).options, "update_state"];

export function checkSources(sources: string[] = [], { tools = {} }: Config = {}): void {
  const unknown = sources.find((name) => !Object.hasOwn(tools, name));
  if (unknown === undefined) return;
  const known = misspelt(unknown, Object.keys(tools));
  const fix = ToolName.safeParse(unknown).success
    ? "Every task has the built-in tools, so leave it out."
    : `${known ? `Did you mean "${known}"? Or add` : "Add"} it under \`tools\` in the host-guard's errand.yaml.`;
  throw new UsageError(`The config has no tools named "${unknown}". ${fix}`, { at: ["sources"] });
}

export const toolConfigOf = ({ config, folder, env = {} }: HostConfig): ToolConfig => ({
  sources: config.tools ?? {},
  folder,
  env,
});

/** The tools that a run's sources offer now. The run keeps this list, whatever the sources offer later. */
export async function pinTools(
  sources: string[],
  host: HostConfig | undefined,
  toolbox: Toolbox,
  others: UserTool[] = [],
): Promise<Pick<Plan, "tools" | "variables" | "warnings">> {
  checkSources(sources, host?.config);
  return host ? toolbox.list(toolConfigOf(host), sources, [...TAKEN, ...others.map(({ name }) => name)]) : {};
}

/** Refuses a tool of the user's that has the name of a tool which the task's strategy adds. */
export function checkToolNames(plan: Plan, tools: UserTool[] = []): void {
  const clash = isRecursive(plan) && tools.find(({ name }) => RecursiveTool.safeParse(name).success);
  if (!clash) return;
  throw new UsageError(
    `${clash.source} has a tool named ${clash.name}, and so has the strategy recursive. Rename that tool, or choose another strategy.`,
    { at: ["strategy"] },
  );
}
