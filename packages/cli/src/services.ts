import { type Address, runService, type Service } from "@errand/bus";
import { type Config, DEFAULT_POOL, type ServiceName } from "@errand/protocol";
import type { Home } from "./stack/home.ts";

export const SERVICES = ["host-guard", "parent", "worker", "validator"] as const satisfies ServiceName[];

interface Wiring {
  address: Address;
  home: Home;
  pool: string | undefined;
  env: NodeJS.ProcessEnv;
  host: string;
  port: number;
  concurrency(): number;
  loadConfig(): Promise<Config | undefined>;
  onReady(metricsUrl: string): void;
}

/** Runs one service in this process until SIGTERM or SIGINT has drained it. */
export async function serve(name: ServiceName, wiring: Wiring): Promise<void> {
  const drain = new AbortController();
  process.on("SIGTERM", () => drain.abort()).on("SIGINT", () => drain.abort());
  await runService(await load(name, wiring), { ...wiring, name, draining: drain.signal });
}

/** A process loads only its own service's code. */
async function load(
  name: ServiceName,
  { home, env, pool = DEFAULT_POOL, concurrency, loadConfig }: Wiring,
): Promise<Service> {
  switch (name) {
    case "host-guard":
      return (await import("@errand/host-guard")).hostGuard({ loadConfig });
    case "parent":
      return (await import("@errand/parent")).parent(env);
    case "worker":
      return (await import("@errand/worker")).worker({ pool, concurrency, env });
    case "validator":
      return (await import("@errand/validator")).validator({ home: home.path, env });
  }
}
