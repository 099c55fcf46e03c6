import { STREAMS, type Stream } from "@errand/protocol";
import type { Bus } from "./connection.ts";
import { claimsMounts, eraseUnclaimedMounts } from "./mounts.ts";
import { getMessage, purge } from "./streams.ts";

const { journal, files, hidden, summaries, asking } = STREAMS;

/** Once its journal is gone a run no longer exists, and any append to the old journal fails. */
export const eraseJournal = (bus: Bus, run: string): Promise<void> => erase(bus, journal, run);

/**
 * Deletes all that a run has besides its journal. The summary goes last, so that an interrupted removal leaves the run
 * listed and can be repeated.
 */
export async function eraseRest(bus: Bus, run: string): Promise<void> {
  const hadMounts = await claimsMounts(bus, run);
  await Promise.all([erase(bus, files, `${run}.>`), purge(bus, hidden, `${run}.>`), purge(bus, asking, run)]);
  if (hadMounts) await eraseUnclaimedMounts(bus);
  await purge(bus, summaries, run);
}

/**
 * Purges some subjects, and prompts NATS to free their disk space. NATS shrinks a mostly empty block when one message
 * is deleted, but not on a purge. A purge is still needed, because NATS 2.9 writes only that to disk at once. So this
 * function suits only subjects with several messages.
 */
async function erase(bus: Bus, stream: Stream, name: string): Promise<void> {
  const first = await getMessage(bus, stream, { seq: 1, next_by_subj: `${stream.subject}.${name}` });
  if (!first) return;
  // If this fails, the purge still deletes the message.
  await bus.manager.streams.deleteMessage(stream.name, first.seq, false).catch(() => {});
  await purge(bus, stream, name);
}
