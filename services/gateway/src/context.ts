import { setTimeout as sleep } from "node:timers/promises";
import type { Session } from "@errand/app";
import type { ServiceContext } from "@errand/bus";
import type { Judge } from "@errand/checks";
import type { GatewayMetrics } from "./metrics.ts";

/** What every part of the gateway is given. */
export interface GatewayContext extends Pick<ServiceContext, "log" | "draining"> {
  session: Session;
  judge: Judge;
  metrics: GatewayMetrics;
}

/** Sleeps, but no longer than until the signal aborts. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => {});
