import type { App, Session } from "@errand/app";
import { type BranchRequest, findRepeat, prepareBranch } from "@errand/app/branch";
import { openJudge } from "@errand/app/load";
import { provideFor } from "@errand/app/needs";
import type { RunHandle } from "@errand/app/run";
import { startRun } from "@errand/app/start";
import { oneLine } from "@errand/protocol";
import { readRecording } from "@errand/task";
import { withSubject } from "../subject.ts";
import { tell, warn } from "../view/terminal.ts";
import { checkDestinations, follow } from "./follow.ts";
import { identityOf, type RunFlags } from "./run.ts";

export type BranchFlags = Omit<RunFlags, "step">;

/** `errand fork` */
export const fork = (
  app: App,
  id: string,
  text: string | undefined,
  flags: BranchFlags & { step: number },
): Promise<number> =>
  withSubject(app, id, async (session, run) =>
    follow(app, flags, await announced(session, run, { text, step: flags.step }, flags)),
  );

type Begin = (onSubmit: () => void) => Promise<RunHandle>;

/** Checks a follow-up or a fork, and gives the function that starts it. */
export async function prepare(
  session: Session,
  run: RunHandle,
  request: BranchRequest,
  flags: BranchFlags,
): Promise<Begin> {
  const { app, bus } = session;
  const { key, labels, choice } = identityOf(flags);
  const repeat = await findRepeat(bus, key);
  if (repeat) {
    return async (onSubmit) => {
      if (!repeat.state.ended) await provideFor(session, repeat.state.plan);
      onSubmit();
      return repeat;
    };
  }

  const recording = flags.replay === undefined ? undefined : await readRecording(app.resolve(flags.replay));
  await using judge = openJudge();
  const { set, input } = flags;
  const prepared = await prepareBranch(app, run, { ...request, set, input, labels, choice, recording }, judge);
  checkDestinations(app, flags, prepared.task.job.output?.file, prepared.task.paths);
  return async (onSubmit) => {
    const started = await startRun(session, prepared, { key, onSubmit });
    for (const warning of started.state.plan.warnings ?? [])
      if (!prepared.task.warnings.includes(warning)) warn(warning);
    return started;
  };
}

/** Like `prepare`, and the start is announced. */
export async function announced(...args: Parameters<typeof prepare>): Promise<Begin> {
  const begin = await prepare(...args);
  return async (onSubmit) => {
    const run = await begin(onSubmit);
    const { name, from } = run.state.plan;
    tell(`Run ${run.id}: ${oneLine(name)}, from step ${from?.step} of ${from?.run}`);
    return run;
  };
}
