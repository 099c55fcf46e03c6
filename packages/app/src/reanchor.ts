import { askGuard } from "@errand/bus";
import { isFinal, UsageError } from "@errand/protocol";
import { readRules } from "@errand/task";
import type { RunHandle } from "./run.ts";
import type { Session } from "./session.ts";

/**
 * Reads a run's rules file again, and has the rules restated to every agent before its next request.
 * @returns the rules as they are now
 */
export async function reanchorRun({ bus }: Session, run: RunHandle): Promise<string | undefined> {
  const { plan, rules, ended } = run.state;
  if (ended && isFinal(ended.ending))
    throw new UsageError(`Run ${run.id} is over (${ended.ending.status}), so nobody would hear its rules.`);
  const text = plan.rulesFile ? await readRules(plan.rulesFile) : rules.text;
  if (text === undefined && rules.text === undefined)
    throw new UsageError(`Run ${run.id} has no rules. Give its task \`rules: { file: rules.md }\`.`);
  await askGuard(bus, run.id, "reanchor", { rules: text });
  return text;
}
