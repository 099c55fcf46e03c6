import { setTimeout as sleep } from "node:timers/promises";
import type { Starter } from "@errand/app/starter";
import type { ServiceContext } from "@errand/bus";
import type { GatewayMetrics } from "./metrics.ts";

/** What every part of the gateway is given. */
export interface GatewayContext extends Starter, Pick<ServiceContext, "log" | "draining"> {
  metrics: GatewayMetrics;
}

/** Sleeps, but no longer than until the signal aborts. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => {});
