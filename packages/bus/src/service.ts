import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { messageOf, type ServiceName, UsageError } from "@errand/protocol";
import { destination, type Logger, pino } from "pino";
import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { type Address, Bus, BusError } from "./connection.ts";
import { announce } from "./discovery.ts";
import { retry } from "./retry.ts";

const CONNECT_AGAIN_MS = 1000;
const LOG_BACKLOG_BYTES_MAX = 2 ** 20;

/** What every service is given. */
export interface ServiceContext {
  bus: Bus;
  log: Logger;
  metrics: Registry;
  /** Aborts when the service should take no more work, and finish or hand back the work that it has. */
  draining: AbortSignal;
}

/** Resolves once the service is at work. `done` settles when it has drained, and `api` is where it serves HTTP. */
export type Service = (context: ServiceContext) => Promise<{ done: Promise<void>; api?: string }>;

export interface ServiceOptions {
  name: ServiceName;
  pool?: string;
  address: Address;
  /** Where metrics and health are served. Port 0 takes a free one. */
  host: string;
  port: number;
  draining: AbortSignal;
  onReady(metricsUrl: string, apiUrl?: string): void;
}

/** Runs a service until it has drained: connection, logs, metrics, health and discovery. */
export async function runService(service: Service, options: ServiceOptions): Promise<void> {
  const { name, pool, draining } = options;
  // A full disk costs log lines, and not the service.
  const stdout = destination({ sync: true, maxLength: LOG_BACKLOG_BYTES_MAX }).on("error", () => {});
  const log = pino({ level: process.env.ERRAND_LOG_LEVEL ?? "info" }, stdout).child({ service: name, pool });
  const metrics = new Registry();
  collectDefaultMetrics({ register: metrics });
  let isReady = (): boolean => false;
  const server = await listen(options, metrics, () => isReady());
  const host = ["0.0.0.0", "::"].includes(options.host) ? hostname() : options.host;
  const url = `http://${host}:${(server.address() as AddressInfo).port}/metrics`;

  const bus = await connect(options, log);
  bus.onDelay = (message) => log.warn(message);
  new Gauge({
    name: "errand_bus_connected",
    help: "1 while this process is connected to NATS",
    registers: [metrics],
    collect() {
      this.set(Number(bus.isConnected));
    },
  });
  const { done, api } = await service({ bus, log, metrics, draining });
  announce(bus, name, { pool, metrics: url, api });
  await bus.persist("reach NATS", () => bus.nats.flush());
  isReady = () => bus.isConnected && !draining.aborted;
  log.info({ metrics: url, api }, "ready");
  options.onReady(url, api);

  const closed = bus.nats.closed().then((cause) => cause && Promise.reject(cause));
  await Promise.race([done, closed]);
  log.info("drained");
  server.close();
  await bus.close();
}

/** Waits for a bus that is not up yet. */
function connect({ address, name, draining }: ServiceOptions, log: Logger): Promise<Bus> {
  const when = (error: unknown): boolean => {
    if (error instanceof BusError) log.warn(error.message);
    return error instanceof BusError;
  };
  return retry(() => Bus.connect(address, name), { when, pauseMs: () => CONNECT_AGAIN_MS, signal: draining });
}

async function listen({ host, port }: ServiceOptions, metrics: Registry, isReady: () => boolean): Promise<Server> {
  const server = createServer(async (request, response) => {
    switch (request.url?.split("?")[0]) {
      case "/metrics":
        return response.writeHead(200, { "content-type": metrics.contentType }).end(await metrics.metrics());
      case "/healthz":
        return response.writeHead(200).end();
      case "/readyz":
        return response.writeHead(isReady() ? 200 : 503).end();
      default:
        return response.writeHead(404).end();
    }
  });
  await once(server.listen(port, host), "listening").catch((cause: unknown) => {
    throw new UsageError(`Cannot serve metrics: ${messageOf(cause)}. Choose another --port.`, { cause });
  });
  return server.unref();
}
