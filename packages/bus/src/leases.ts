import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { type Lease, type QueuedAgent, SUBJECTS } from "@errand/protocol";
import { z } from "zod";
import { decodeMessage } from "./codec.ts";
import { type Bus, nobodyListens } from "./connection.ts";
import { askGuard } from "./guard.ts";
import { ProcessIdentity, thisProcess } from "./process-identity.ts";

/** A ping names the leases that a guard wants confirmed, and `tickets` are those that the owner has. */
const Pong = z.object({
  tickets: z.array(z.string()),
  process: ProcessIdentity.optional(),
  /** The NATS node that the owner is connected to. */
  node: z.string().optional(),
});
export type Pong = z.infer<typeof Pong>;

/**
 * An owner that was taken for lost may still have a whole reply to read, whose usage belongs on the bill. It gets this
 * long to do so.
 */
const LOST_GRACE_MS = 5000;

/**
 * The leases of a parent or worker process. A guard has each lease confirmed once, and is told when a confirmed lease
 * ends. So the guard learns of any lease that this process lacks, and no ping needs to list the leases.
 */
export class LeaseOwner {
  readonly id = `${hostname().replaceAll(/\W/g, "-")}-${process.pid}-${randomUUID().slice(0, 4)}`;
  private readonly bus: Bus;
  private readonly leases = new Map<string, { revocation: AbortController; isConfirmed: boolean }>();

  constructor(bus: Bus) {
    this.bus = bus;
    const process = thisProcess();
    bus.nats.subscribe(SUBJECTS.leaseOwner(this.id, "ping"), {
      callback: (error, message) => {
        if (error) return;
        const tickets = this.confirm(message.string());
        message.respond(JSON.stringify({ tickets, process, node: bus.nats.info?.server_name } satisfies Pong));
      },
    });
    bus.nats.subscribe(SUBJECTS.leaseOwner(this.id, "revoke"), {
      callback: (error, message) => {
        if (error) return;
        const [leaseId = "", why] = message.string().split(" ");
        const revoke = (): void => this.leases.get(leaseId)?.revocation.abort();
        if (why === "lost") setTimeout(revoke, LOST_GRACE_MS).unref();
        else revoke();
      },
    });
  }

  get size(): number {
    return this.leases.size;
  }

  /** Has a new lease id for as long as `use` runs, which claims the agent under that id. */
  async hold<T>({ run, agent }: QueuedAgent, use: (leaseId: string, revoked: AbortSignal) => Promise<T>): Promise<T> {
    const [leaseId, lease] = [randomUUID(), { revocation: new AbortController(), isConfirmed: false }];
    this.leases.set(leaseId, lease);
    try {
      return await use(leaseId, lease.revocation.signal);
    } finally {
      this.leases.delete(leaseId);
      // This is repeated through any outage. It fails only with the connection, and the guard then finds nobody here.
      if (lease.isConfirmed) askGuard(this.bus, run, "drop", { agent, ticket: leaseId }).catch(() => {});
    }
  }

  private confirm(ping: string): string[] {
    // An older guard names no lease, and takes away each lease that the answer lacks.
    if (ping === "") return [...this.leases.keys()];
    return ping.split(" ").filter((id) => {
      const lease = this.leases.get(id);
      if (lease) lease.isConfirmed = true;
      return lease;
    });
  }
}

/** Gives "gone" if the owner is not on the bus, and "silent" if it does not answer. */
export async function pingLeaseOwner(
  bus: Bus,
  owner: string,
  leaseIds: string[],
  timeout: number,
): Promise<Pong | "gone" | "silent"> {
  try {
    const message = await bus.nats.request(SUBJECTS.leaseOwner(owner, "ping"), ["?", ...leaseIds].join(" "), {
      timeout,
    });
    return await decodeMessage(bus, Pong, message);
  } catch (error) {
    return nobodyListens(error) ? "gone" : "silent";
  }
}

/** Tells a fenced owner to drop its call. If this message is lost, the owner finds out with its next command. */
export function revokeLease(bus: Bus, { owner, id }: Lease, why: string): void {
  bus.nats.publish(SUBJECTS.leaseOwner(owner, "revoke"), why === "lost" ? `${id} lost` : id);
}
