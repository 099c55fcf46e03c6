import { advanceSchedule, type Schedule } from "@errand/app/schedules";
import { type GatewayContext, pause } from "./context.ts";

const SECOND_MS = 1000;

/** Looks at a schedule at the start of each second, until the gateway drains. */
export async function keepSchedule(gateway: GatewayContext, schedule: Schedule): Promise<void> {
  const { log, metrics, draining } = gateway;
  const { name } = schedule;
  for (const outcome of ["started", "failed"]) metrics.ticks.inc({ schedule: name, outcome }, 0);
  while (!draining.aborted) {
    try {
      const run = await advanceSchedule(gateway, schedule, Date.now());
      if (run) {
        metrics.ticks.inc({ schedule: name, outcome: "started" });
        log.info({ schedule: name, run: run.id }, "a schedule started a run");
      }
    } catch (error) {
      metrics.ticks.inc({ schedule: name, outcome: "failed" });
      log.error({ schedule: name, err: error }, "a schedule could not start its run");
    }
    await pause(SECOND_MS - (Date.now() % SECOND_MS), draining);
  }
}
