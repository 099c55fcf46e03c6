import { type Config, nearest, type Plan, ToolName, UsageError } from "@errand/protocol";
import type { Site } from "./site.ts";
import type { Toolbox, Site as ToolSite } from "./tools/index.ts";

/** The policy `state` offers this one. */
const POLICY_TOOLS = ["update_state"];

export function checkSources(sources: string[] = [], { tools = {} }: Config = {}): void {
  const unknown = sources.find((name) => !Object.hasOwn(tools, name));
  if (unknown === undefined) return;
  const known = nearest(unknown, Object.keys(tools));
  const fix = ToolName.safeParse(unknown).success
    ? "Every task has the built-in tools, so leave it out."
    : `${known ? `Did you mean "${known}"? Or add` : "Add"} it under \`tools\` in the host-guard's errand.yaml.`;
  throw new UsageError(`The config has no tools named "${unknown}". ${fix}`, { at: ["sources"] });
}

export const toolSiteOf = ({ config, folder, env = {} }: Site): ToolSite => ({
  sources: config.tools ?? {},
  folder,
  env,
});

/** What a run's sources offer now. That stays its list, whatever they offer later. */
export async function pinTools(
  sources: string[],
  site: Site | undefined,
  toolbox: Toolbox,
): Promise<Pick<Plan, "tools" | "variables" | "warnings">> {
  checkSources(sources, site?.config);
  return site ? toolbox.list(toolSiteOf(site), sources, [...ToolName.options, ...POLICY_TOOLS]) : {};
}
