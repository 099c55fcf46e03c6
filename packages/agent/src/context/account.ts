import { count, usd } from "@errand/protocol";
import type { Agent } from "../agent.ts";
import { describeFiles } from "../tools/files.ts";

const FILES_NAMED_MAX = 30;

export const accountOf = (facts: string[]): string =>
  `[${["From the host: some earlier turns have been shortened or left out. Your task and rules stand.", ...facts].join("\n")}]`;

/**
 * Lists the agent's workers and files. The model is told this after each cut, so that it need not rely on a summary for
 * them.
 */
export function account(agent: Agent): string {
  const { total, latest } = agent.assignment.workers;
  const workers = latest.map(({ id, status, task }) => `${id} (${status}): ${JSON.stringify(task)}`);
  const files = agent.workspace.products().reverse();
  return accountOf([
    ...(total > 0 ? [`Your workers${total > latest.length ? `, the latest of ${total}` : ""}:`, ...workers] : []),
    ...(files.length > 0 ? ["Files made so far:", describeFiles(agent, files, FILES_NAMED_MAX)] : []),
  ]);
}

/**
 * The steps and money that are left. This line changes at every step, so it goes last, where it does not break the
 * cache.
 */
export const advice = (stepsLeft: number, nanosLeft: number): string =>
  `[Left: ${count(stepsLeft, "reply", "replies")}, ${usd(nanosLeft)}]`;
