import { type Lease, SUBJECTS } from "@errand/protocol";
import { z } from "zod";
import { decodeMessage } from "./codec.ts";
import { type Bus, nobodyListens } from "./connection.ts";

/** A lease's owner is a parent or worker process. It answers a ping with the ids of its leases, under the key `tickets`. */
const LeaseIds = z.object({ tickets: z.array(z.string()) });

/**
 * An owner that was taken for lost may still have a whole reply to read, whose usage belongs on the bill. It gets this
 * long to do so.
 */
const LOST_GRACE_MS = 5000;

export function serveLeases(
  bus: Bus,
  owner: string,
  leases: { ids(): Iterable<string>; revoke(leaseId: string): void },
): void {
  bus.nats.subscribe(SUBJECTS.leaseOwner(owner, "ping"), {
    callback: (error, message) => void (error ?? message.respond(JSON.stringify({ tickets: [...leases.ids()] }))),
  });
  bus.nats.subscribe(SUBJECTS.leaseOwner(owner, "revoke"), {
    callback(error, message) {
      if (error) return;
      const [leaseId = "", why] = message.string().split(" ");
      if (why === "lost") setTimeout(() => leases.revoke(leaseId), LOST_GRACE_MS).unref();
      else leases.revoke(leaseId);
    },
  });
}

/** The ids of an owner's leases. Gives "gone" if the owner is not on the bus, and "silent" if it does not answer. */
export async function pingLeaseOwner(
  bus: Bus,
  owner: string,
  timeout: number,
): Promise<Set<string> | "gone" | "silent"> {
  try {
    const message = await bus.nats.request(SUBJECTS.leaseOwner(owner, "ping"), "", { timeout });
    return new Set((await decodeMessage(bus, LeaseIds, message)).tickets);
  } catch (error) {
    return nobodyListens(error) ? "gone" : "silent";
  }
}

/** Tells a fenced owner to drop its call. If this message is lost, the owner finds out with its next command. */
export function revokeLease(bus: Bus, { owner, id }: Lease, why: string): void {
  bus.nats.publish(SUBJECTS.leaseOwner(owner, "revoke"), why === "lost" ? `${id} lost` : id);
}
