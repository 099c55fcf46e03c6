import type { App } from "@errand/app";
import { removeRuns } from "@errand/app/remove";
import { count, oneLine, UsageError } from "@errand/protocol";
import { splitPair } from "@errand/task";
import { type JsonFlag, paint, print, printJson, tell } from "../view/terminal.ts";

/** `errand rm`. It exits 1 if a run was left because it is running. */
export async function rm(
  app: App,
  names: string[],
  { label = [], json }: JsonFlag & { label?: string[] },
): Promise<number> {
  const byLabel = label.length > 0;
  if (byLabel ? names.length > 0 : names.length === 0)
    throw new UsageError("Name the runs to remove, or else give --label KEY=VALUE. `errand runs` lists them.");
  const labels = label.map((pair) => splitPair("--label", "KEY=VALUE", pair));
  const { removed, running } = await removeRuns(app, names, labels);

  for (const id of running)
    tell(`${paint("red", "error:", process.stderr)} Run ${id} is running, so it stays. End it: errand cancel ${id}`);
  if (json) printJson({ removed, running });
  else if (byLabel && removed.length + running.length === 0) print(`No run has ${oneLine(label.join(" and "))}.`);
  else print(`Removed ${removed.length === 1 ? `run ${removed[0]}` : count(removed.length, "run")}.`);
  return running.length > 0 ? 1 : 0;
}
