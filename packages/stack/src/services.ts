import { setFlagsFromString } from "node:v8";
import { type Address, runService, type Service, type ServiceOptions } from "@errand/bus";
import type { Operator } from "@errand/host-guard";
import { DEFAULT_POOL } from "@errand/protocol";
import type { CoreService } from "./core-services.ts";
import { Disk } from "./disk.ts";
import type { Home } from "./home.ts";
import { journalStreamsIn, replicasIn } from "./stream-settings.ts";

interface Wiring extends Operator {
  address: Address;
  home: Home;
  pool: string | undefined;
  env: NodeJS.ProcessEnv;
  recovery?: "stop" | "resume";
  host: string;
  port: number;
  concurrency(): number;
  readRetention(): Promise<string | undefined>;
  onReady(metricsUrl: string): void;
}

/** Runs one service in this process until SIGTERM or SIGINT has drained it. */
export async function serveInProcess(name: CoreService, wiring: Wiring): Promise<void> {
  await serveUntilSignal(() => load(name, wiring), { ...wiring, name });
}

export async function serveUntilSignal(
  load: () => Promise<Service>,
  options: Omit<ServiceOptions, "draining">,
): Promise<void> {
  const drain = new AbortController();
  process.on("SIGTERM", () => drain.abort()).on("SIGINT", () => drain.abort());
  try {
    await runService(await load(), { ...options, draining: drain.signal });
  } catch (error) {
    // The service was told to stop while it still waited for the bus.
    if (!(drain.signal.aborted && error instanceof Error && error.name === "AbortError")) throw error;
  }
}

/** A process loads only its own service's code. */
async function load(
  name: CoreService,
  { home, env, pool = DEFAULT_POOL, concurrency, loadConfig, findHostConfig, readRetention, recovery }: Wiring,
): Promise<Service> {
  switch (name) {
    case "host-guard":
      // The guard holds little data, but by default V8 would go on growing the heap for as long as the guard is busy.
      setFlagsFromString("--semi-space-growth-factor=1");
      setFlagsFromString("--heap-growing-percent=30");
      return (await import("@errand/host-guard/service")).hostGuard({
        env,
        loadConfig,
        findHostConfig,
        recovery,
        replicas: replicasIn(process.env),
        journalStreams: journalStreamsIn(process.env),
        retention: {
          read: readRetention,
          removeOutputs: (id) => home.removeOutputs(id),
          hasRoomToCompact: () => new Disk(home).hasRoomToCompact,
        },
      });
    case "parent":
      return (await import("@errand/parent")).parent(env);
    case "worker":
      return (await import("@errand/worker")).worker({ pool, concurrency, env });
    case "validator":
      home.create();
      return (await import("@errand/validator/service")).validator({ home: home.path, env });
  }
}
