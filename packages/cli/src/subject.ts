import { type App, Session } from "@errand/app";
import { Group } from "@errand/app/group-state/group";
import { findRun, getRun, type RunHandle } from "@errand/app/run";
import { inert, UsageError } from "@errand/protocol";
import { shown } from "@errand/task/paths";

type Act<T> = (session: Session, subject: T) => Promise<number>;

/**
 * Does a command to the run or the group that an id or a key names. It leaves no new home behind where there has never
 * been a run.
 * @returns the exit code
 */
export async function withSubject(app: App, id: string, onRun: Act<RunHandle>, onGroup?: Act<Group>): Promise<number> {
  requireRuns(app, id);
  await using session = await Session.open(app);
  const [run, group] = await Promise.all([findRun(session.bus, id), Group.find(session.bus, id)]);
  if (group && onGroup) {
    if (run && group.id !== id)
      throw new UsageError(`The key ${id} names both the run ${run.id} and ${group.id}. Give one of those ids.`);
    return await onGroup(session, group);
  }
  if (run || !group) return await onRun(session, run ?? (await getRun(session.bus, id)));
  throw new UsageError(
    `${id} is a batch, and this command takes one of its runs. \`errand show ${group.id}\` says where its results are, and with --json gives each run's id.`,
  );
}

export function requireRuns({ hasRuns, home }: App, id: string): void {
  if (hasRuns) return;
  throw new UsageError(
    `There is no run ${id}: ${shown(home.path)} holds none. Go to where it was started, or set ERRAND_HOME.`,
  );
}

/** For an empty list, which more often than not means the wrong folder. */
export const whereNoRunsAre = ({ hasRuns, home }: App): string =>
  hasRuns ? "" : ` (none was started with the home ${inert(shown(home.path))}; another folder has its own)`;
