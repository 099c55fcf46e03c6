import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type RunHandle, recordingOf, shown } from "@errand/client";
import { messageOf, type Sheet, summarize, UsageError } from "@errand/protocol";
import { onInterruption } from "../signals.ts";
import { Home } from "../stack/home.ts";
import { showProgress } from "../view/progress.ts";
import { renderReport } from "../view/report.ts";
import { print, printJson, tell, warn } from "../view/terminal.ts";

export interface FollowFlags {
  json?: boolean;
  detach?: boolean;
  out?: string;
  record?: string;
}

const EXIT_WAITING = 3;

/** Finds out before anything is spent whether the results can be written. */
export function checkDestinations(
  { detach, out, record }: FollowFlags,
  outputFile: string | undefined,
  sources: ReadonlySet<string> = new Set(),
): void {
  if (detach && (out || record)) {
    throw new UsageError(
      "--detach leaves before there is anything to write. Give --out or --record to `errand resume RUN` later.",
    );
  }
  if (out && outputFile) checkWritable("--out", join(out, outputFile));
  if (out && !outputFile) warn("The task names no output, so nothing is written under --out.");
  if (out && outputFile && existsSync(join(out, outputFile)) && sources.has(realpathSync(join(out, outputFile)))) {
    throw new UsageError(
      `--out: the output would replace ${join(out, outputFile)}, which the task reads. Choose another folder.`,
    );
  }
  if (record) checkWritable("--record", record);
  if (record && existsSync(record) && !/^\s*$|"errand-recording"/.test(readFileSync(record, "utf8"))) {
    throw new UsageError(`--record: ${record} exists, and is not a recording. Choose another name.`);
  }
}

function checkWritable(flag: string, file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (existsSync(file) && statSync(file).isDirectory()) throw new Error("it is a folder");
    accessSync(existsSync(file) ? file : dirname(file), constants.W_OK);
  } catch (cause) {
    throw new UsageError(`${flag}: cannot write ${shown(resolve(file))} (${messageOf(cause)}). Choose another place.`, {
      cause,
    });
  }
}

/**
 * Sets a run going and sees it to its end. From the moment that it may exist, Ctrl-C stops it.
 * @returns the exit code
 */
export async function follow(begin: () => Promise<RunHandle>, flags: FollowFlags): Promise<number> {
  const begun = begin();
  if (!flags.detach) stopOnSignals(begun);
  const run = await begun;
  if (!flags.detach) await watch(run);

  const savedAt = await saveOutput(run, flags.out ?? new Home().file("outputs", run.id));
  if (flags.record) {
    writeFileSync(flags.record, `${JSON.stringify(await recordingOf(run.state.plan, run.events()), null, 2)}\n`);
    tell(`Recorded in ${flags.record}`);
  }
  const summary = summarize(run.state, Date.now());
  if (flags.json) printJson(summary);
  else print(`${process.stdout.isTTY ? "\n" : ""}${renderReport(run.state, summary, { savedAt, out: flags.out })}`);
  if (summary.status === "waiting") return EXIT_WAITING;
  return ["accepted", "unchecked", "running"].includes(summary.status) ? 0 : 1;
}

async function watch(run: RunHandle): Promise<void> {
  using progress = showProgress(run.state);
  if (!run.state.plan.stepwise && !(process.stdin.isTTY && process.stderr.isTTY))
    return await run.settled(progress.update);
  // What a resume has changed is not in `state` yet.
  await run.refresh(progress.update);
  const { Asker } = await import("../asker.ts");
  using asker = new Asker(run, progress);
  const update = (sheet: Sheet): void => {
    progress.update(sheet);
    asker.update();
  };
  await Promise.race([run.settled(update, asker.staysOn), asker.left]);
}

function stopOnSignals(begun: Promise<RunHandle>): void {
  onInterruption((detail) => {
    // The journal can show the stop, and this command close its connection, before the guard's answer is in.
    const stop = (run: RunHandle): Promise<unknown> =>
      run.interrupt(detail).catch((error: unknown) => run.state.ended ?? warn(messageOf(error)));
    // If it never began, that is reported where it was begun.
    begun.then(stop, () => {});
  });
}

/** @returns the file's path, if there is an accepted output */
export async function saveOutput(run: RunHandle, folder: string): Promise<string | undefined> {
  const name = run.state.plan.output?.file;
  const text = await run.output();
  if (name === undefined || text === undefined) return undefined;
  const path = resolve(folder, name);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (cause) {
    throw new Error(
      `Cannot write ${shown(path)} (${messageOf(cause)}). The output is safe: \`errand result ${run.id}\` prints it.`,
      { cause },
    );
  }
  return path;
}
