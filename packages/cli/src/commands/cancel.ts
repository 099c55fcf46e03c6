import type { Session } from "@errand/app";
import { cancelRun } from "@errand/app/cancel";
import type { RunHandle } from "@errand/app/run";
import { renderReport } from "../view/report.ts";
import { type JsonFlag, print, printJson, warn } from "../view/terminal.ts";

/** `errand cancel` */
export async function cancel(session: Session, run: RunHandle, { json }: JsonFlag): Promise<number> {
  const obstacle = await cancelRun(run);
  if (obstacle) warn(obstacle);
  if (json) printJson(run.summary());
  else print(renderReport(session.app, run.state, run.summary()));
  return 0;
}
