import { randomUUID } from "node:crypto";
import { askGuard, Blobs, type Bus, storeMount } from "@errand/bus";
import type { LoadedTask } from "@errand/task";
import pMap from "p-map";
import { provide } from "./needs.ts";
import { blame, type PreparedRun } from "./prepare.ts";
import { forTheBus, getRun, idOf, RunHandle } from "./run.ts";
import type { Session } from "./session.ts";

const WARNINGS_KEPT_MAX = 20;
const UPLOADS_AT_ONCE = 32;

export interface StartOptions {
  /** The same key gives the same run. */
  key?: string;
  /** Called once the stack is ready. From then on, the run may be running. */
  onSubmit?(): void;
}

export async function startRun(
  session: Session,
  prepared: PreparedRun,
  options: StartOptions = {},
): Promise<RunHandle> {
  const { task, loaded, needs, variables: _, lineup: __, ...setup } = prepared;
  await provide(session, needs);
  options.onSubmit?.();
  const submission = { ...setup, key: options.key, configFile: loaded?.source.path };
  return blame(task, loaded, () => submitRun(session.bus, task, submission));
}

type Submission = Omit<PreparedRun, "task" | "loaded" | "needs" | "variables" | "lineup"> & {
  key?: string;
  configFile?: string;
};

/** Uploads a task's files and hands the run to the guard, on a bus whose services are ready. */
export async function submitRun(
  bus: Bus,
  task: LoadedTask,
  { key = randomUUID(), recording, earlier, ...options }: Submission,
): Promise<RunHandle> {
  const id = idOf(key);
  const existing = await RunHandle.open(bus, id);
  if (existing) return existing;

  const hiddenIn = earlier?.from?.hiddenIn ?? options.from?.run ?? id;
  const [files, hidden] = [new Blobs(bus, id), new Blobs(bus, hiddenIn, "hidden")];
  await pMap(task.files.contents.values(), (content) => files.put(content), { concurrency: UPLOADS_AT_ONCE });
  await pMap(task.hidden.contents.values(), (content) => hidden.put(content), { concurrency: UPLOADS_AT_ONCE });
  for (const mount of task.mounts) await storeMount(bus, id, mount);
  const replay = recording && {
    file: await files.put(JSON.stringify(recording)),
    note: recording.note,
    lineup: recording.lineup,
    seed: recording.seed,
  };
  const [config, warnings] = [forTheBus(options.config), task.warnings.slice(0, WARNINGS_KEPT_MAX)];
  await askGuard(bus, id, "start", { job: task.job, ...options, config, replay, warnings });
  return getRun(bus, id);
}
