import { setFlagsFromString } from "node:v8";
import { type Address, runService, type Service } from "@errand/bus";
import type { Operator } from "@errand/host-guard";
import { DEFAULT_POOL, type ServiceName, UsageError } from "@errand/protocol";
import type { Home } from "./home.ts";

export const SERVICES = ["host-guard", "parent", "worker", "validator"] as const satisfies ServiceName[];

interface Wiring extends Operator {
  address: Address;
  home: Home;
  pool: string | undefined;
  env: NodeJS.ProcessEnv;
  recovery?: "stop" | "resume";
  host: string;
  port: number;
  concurrency(): number;
  onReady(metricsUrl: string): void;
}

/** Runs one service in this process until SIGTERM or SIGINT has drained it. */
export async function serveInProcess(name: ServiceName, wiring: Wiring): Promise<void> {
  const drain = new AbortController();
  process.on("SIGTERM", () => drain.abort()).on("SIGINT", () => drain.abort());
  try {
    await runService(await load(name, wiring), { ...wiring, name, draining: drain.signal });
  } catch (error) {
    // The service was told to stop while it still waited for the bus.
    if (!(drain.signal.aborted && error instanceof Error && error.name === "AbortError")) throw error;
  }
}

function replicas(): number | undefined {
  const written = process.env.ERRAND_REPLICAS;
  if (written && !/^[1-5]$/.test(written))
    throw new UsageError(`ERRAND_REPLICAS is "${written}". Give a number from 1 to 5.`);
  return written ? Number(written) : undefined;
}

/** A process loads only its own service's code. */
async function load(
  name: ServiceName,
  { home, env, pool = DEFAULT_POOL, concurrency, loadConfig, findHostConfig, recovery }: Wiring,
): Promise<Service> {
  switch (name) {
    case "host-guard":
      // The guard holds little data, but by default V8 would go on growing the heap for as long as the guard is busy.
      setFlagsFromString("--semi-space-growth-factor=1");
      setFlagsFromString("--heap-growing-percent=30");
      return (await import("@errand/host-guard")).hostGuard({
        env,
        loadConfig,
        findHostConfig,
        recovery,
        replicas: replicas(),
      });
    case "parent":
      return (await import("@errand/parent")).parent(env);
    case "worker":
      return (await import("@errand/worker")).worker({ pool, concurrency, env });
    case "validator":
      home.create();
      return (await import("@errand/validator")).validator({ home: home.path, env });
  }
}
