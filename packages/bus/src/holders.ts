import { SUBJECTS } from "@errand/protocol";
import { z } from "zod";
import { type Bus, nobodyListens } from "./connection.ts";
import { unseal } from "./envelope.ts";

/** A holder is a parent or worker process. It marks each claim that it makes with a ticket. */
const Tickets = z.object({ tickets: z.array(z.string()) });

/** A holder that was taken for lost may have a whole reply waiting to be read, whose usage belongs on the bill. */
const LOST_GRACE_MS = 5000;

export function answerAsHolder(
  bus: Bus,
  holder: string,
  claims: { tickets(): Iterable<string>; revoke(ticket: string): void },
): void {
  bus.nats.subscribe(SUBJECTS.holder(holder, "ping"), {
    callback: (error, message) => void (error ?? message.respond(JSON.stringify({ tickets: [...claims.tickets()] }))),
  });
  bus.nats.subscribe(SUBJECTS.holder(holder, "revoke"), {
    callback(error, message) {
      if (error) return;
      const [ticket = "", why] = message.string().split(" ");
      if (why === "lost") setTimeout(() => claims.revoke(ticket), LOST_GRACE_MS).unref();
      else claims.revoke(ticket);
    },
  });
}

/** The tickets that a holder has in hand. It is "gone" if it is not on the bus, and "silent" if it does not answer. */
export async function pingHolder(bus: Bus, holder: string, timeout: number): Promise<Set<string> | "gone" | "silent"> {
  try {
    const message = await bus.nats.request(SUBJECTS.holder(holder, "ping"), "", { timeout });
    return new Set((await unseal(bus, Tickets, message)).tickets);
  } catch (error) {
    return nobodyListens(error) ? "gone" : "silent";
  }
}

/** Spares a fenced holder the rest of its call. If this is lost, it finds out with its next command. */
export function revokeClaim(bus: Bus, { holder, ticket, why }: { holder: string; ticket: string; why: string }): void {
  bus.nats.publish(SUBJECTS.holder(holder, "revoke"), why === "lost" ? `${ticket} lost` : ticket);
}
