import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { ServiceName } from "@errand/protocol";
import { z } from "zod";
import { type Bus, nobodyListens } from "./connection.ts";

const MICRO_VERSION = "1.0.0";
/** Services answer at once, so a pause this long means that all of them have answered. */
const STALL_MS = 250;

/** A row of `errand ps`. */
export const Process = z.object({
  service: z.string(),
  pid: z.int(),
  host: z.string(),
  pool: z.string().nullable(),
  metrics: z.string().nullable(),
  /** Where a gateway serves HTTP. */
  api: z.string().optional(),
});
export type Process = z.infer<typeof Process>;

const Ping = z.object({
  name: z.string().startsWith("errand-"),
  metadata: z.object({
    pid: z.coerce.number(),
    host: z.string(),
    pool: z.string().optional(),
    metrics: z.string(),
    api: z.string().optional(),
  }),
});

/**
 * Answers the discovery requests of NATS micro, so that `errand ps` and `nats micro ls` find this process.
 * The library for this has no release that shares a core with the rest of the client.
 */
export function announce(
  bus: Bus,
  service: ServiceName,
  details: { pool?: string; metrics: string; api?: string },
): void {
  const [name, id] = [`errand-${service}`, randomUUID()];
  const identity = {
    name,
    id,
    version: MICRO_VERSION,
    metadata: { pid: `${process.pid}`, host: hostname(), ...details },
  };
  const replies = {
    PING: {},
    INFO: { description: `errand's ${service}`, endpoints: [] },
    STATS: { started: new Date().toISOString(), endpoints: [] },
  };
  for (const [verb, more] of Object.entries(replies)) {
    const reply = JSON.stringify({ type: `io.nats.micro.v1.${verb.toLowerCase()}_response`, ...identity, ...more });
    for (const subject of [`$SRV.${verb}`, `$SRV.${verb}.${name}`, `$SRV.${verb}.${name}.${id}`]) {
      bus.nats.subscribe(subject, { callback: (error, message) => void (error ?? message.respond(reply)) });
    }
  }
}

export async function discover(bus: Bus): Promise<Process[]> {
  const found: Process[] = [];
  try {
    for await (const reply of await bus.nats.requestMany("$SRV.PING", "", { strategy: "stall", stall: STALL_MS })) {
      const { data } = Ping.safeParse(reply.json());
      if (!data) continue;
      const { pid, host, pool = null, metrics, api } = data.metadata;
      found.push({ service: data.name.slice("errand-".length), pid, host, pool, metrics, api });
    }
  } catch (error) {
    if (!nobodyListens(error)) throw error;
  }
  return found;
}
