import { STREAMS, type Stream } from "@errand/protocol";
import type { Bus } from "./connection.ts";
import { getMessage, purge } from "./streams.ts";

const { journal, files, hidden, summaries, asking } = STREAMS;

/** From here on the run does not exist, and nothing can be appended to what it was. */
export const eraseJournal = (bus: Bus, run: string): Promise<void> => erase(bus, journal, run);

/** The summary goes last: if this is cut off, the run is still listed and can be removed again. */
export async function eraseRest(bus: Bus, run: string): Promise<void> {
  await Promise.all([erase(bus, files, `${run}.>`), purge(bus, hidden, `${run}.>`), purge(bus, asking, run)]);
  await purge(bus, summaries, run);
}

/**
 * Deleting one message prompts NATS to shrink its block of the store, if most of that block is deleted. A purge does
 * not, but NATS 2.9 writes a purge to disk at once. So this is only for subjects that leave messages for the purge.
 */
async function erase(bus: Bus, stream: Stream, name: string): Promise<void> {
  const first = await getMessage(bus, stream, { seq: 1, next_by_subj: `${stream.subject}.${name}` });
  if (!first) return;
  // If this fails, the purge still deletes the message.
  await bus.manager.streams.deleteMessage(stream.name, first.seq, false).catch(() => {});
  await purge(bus, stream, name);
}
