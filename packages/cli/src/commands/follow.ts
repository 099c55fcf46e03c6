import type { App } from "@errand/app";
import { checkOutFolder, checkRecordingFile } from "@errand/app/destinations";
import { saveOutput, saveRecording } from "@errand/app/result";
import type { RunHandle } from "@errand/app/run";
import { type Commit, messageOf, type RunSummary, UsageError } from "@errand/protocol";
import { onInterruption } from "../signals.ts";
import { showProgress } from "../view/progress.ts";
import { renderReport } from "../view/report.ts";
import { EXIT_WAITING, print, printJson, tell, warn } from "../view/terminal.ts";

export interface FollowFlags {
  json?: boolean;
  detach?: boolean;
  out?: string;
  record?: string;
}

export function checkDestinations(
  app: App,
  flags: FollowFlags,
  file: string | undefined,
  sources?: ReadonlySet<string>,
): void {
  const { detach, out, record } = flags;
  if (detach && (out || record)) {
    throw new UsageError(
      "--detach leaves before there is anything to write. Give --out or --record to `errand resume RUN` later.",
    );
  }
  checkOutFolder(app, out, file, sources);
  if (record) checkRecordingFile(app.resolve(record));
}

/**
 * Sets a run going and sees it to its end.
 * @param begin calls `onSubmit` at the moment from which Ctrl-C must stop the run
 * @returns the exit code
 */
export async function follow(
  app: App,
  flags: FollowFlags,
  begin: (onSubmit: () => void) => Promise<RunHandle>,
): Promise<number> {
  const { run, savedAt } = await seeThrough(app, flags, begin);
  if (flags.record) {
    await saveRecording(run, flags.record);
    tell(`Recorded in ${flags.record}`);
  }
  const summary = run.summary();
  if (flags.json) printJson(summary);
  else
    print(`${process.stdout.isTTY ? "\n" : ""}${renderReport(app, run.state, summary, { savedAt, out: flags.out })}`);
  return exitCodeOf(summary);
}

export const exitCodeOf = ({ status }: RunSummary): number =>
  status === "waiting" ? EXIT_WAITING : ["accepted", "unchecked", "running"].includes(status) ? 0 : 1;

/** Like `follow`, but it leaves the report to the caller. It gives `signals` to a caller that outlasts the run. */
export async function seeThrough(
  app: App,
  flags: FollowFlags,
  begin: (onSubmit: () => void) => Promise<RunHandle>,
): Promise<{ run: RunHandle; savedAt: string | undefined; signals: Disposable | undefined }> {
  const begun = Promise.withResolvers<RunHandle>();
  let signals: Disposable | undefined;
  const run = await begin(() => {
    if (!flags.detach) signals = stopOnSignals(begun.promise);
  });
  begun.resolve(run);
  if (!flags.detach) await watch(app, run);
  return { run, savedAt: await saveOutput(run, flags.out ?? app.outputsOf(run.id)), signals };
}

async function watch(app: App, run: RunHandle): Promise<void> {
  using progress = showProgress(run.state, run.drafts());
  if (!run.state.plan.stepwise && !(process.stdin.isTTY && process.stderr.isTTY))
    return await run.settled(progress.update);
  // What a resume has changed is not in `state` yet.
  await run.refresh(progress.update);
  const { InboxPrompt } = await import("../inbox-prompt.ts");
  using prompt = new InboxPrompt(run, progress, app.person);
  const update = (commit: Commit): void => {
    progress.update(commit);
    prompt.update();
  };
  await Promise.race([run.settled(update, prompt.staysOn), prompt.left]);
}

function stopOnSignals(begun: Promise<RunHandle>): Disposable {
  return onInterruption((detail) => {
    // The journal can show the stop, and this command close its connection, before the guard's answer is in.
    const stop = (run: RunHandle): Promise<unknown> =>
      run.interrupt(detail).catch((error: unknown) => run.state.ended ?? warn(messageOf(error)));
    void begun.then(stop);
  });
}
