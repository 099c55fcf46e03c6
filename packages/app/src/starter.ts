import type { Judge } from "@errand/checks";
import { type InlineFile, workspacePath } from "@errand/protocol";
import { type LoadedTask, withJob } from "@errand/task";
import { loadTask } from "./load.ts";
import { refuseKeysIn } from "./prepare.ts";
import type { Session } from "./session.ts";

/** What a gateway starts runs with. */
export interface Starter {
  session: Session;
  judge: Judge;
  /** As `secretsOfGateway` gives them. */
  secrets: [string, string][];
}

/** Loads one of the config's tasks, and refuses it if its own files hold a secret. */
export async function loadOffered(
  { session: { app }, judge, secrets }: Starter,
  path: string,
  inputs: Record<string, InlineFile> = {},
): Promise<LoadedTask> {
  const task = await loadTask(app, path, { given: { inputs, folder: app.cwd } }, judge);
  // A caller's files are left out, or the refusal would let the caller try out guesses at a secret.
  const given = new Set(Object.keys(inputs).map(workspacePath));
  refuseKeysIn(withJob(task, { ...task.job, inputs: task.job.inputs.filter(([name]) => !given.has(name)) }), secrets);
  return task;
}
