import { journalStream, STREAMS, type Stream } from "@errand/protocol";
import { hiddenClaimsOf, isHiddenClaimed } from "./branches.ts";
import type { Bus } from "./connection.ts";
import { Journal } from "./journal.ts";
import { findStream, subjectOf, writePlacement } from "./journal-streams.ts";
import { claimsMounts, eraseUnclaimedMounts } from "./mounts.ts";
import { getMessage, purge } from "./streams.ts";

const { journal, files, hidden, summaries, asking } = STREAMS;

/** Once its journal is gone a run no longer exists, and any append to the old journal fails. */
export async function eraseJournal(bus: Bus, run: string): Promise<void> {
  const stream = await findStream(bus, run);
  if (stream === undefined) return;
  await erase(bus, journalStream(stream), run);
  if (stream === 0) return;
  await purge(bus, journal, run);
  // A new run with this id may have followed the placement just before it went.
  if (await getMessage(bus, journalStream(stream), { last_by_subj: subjectOf(stream, run) }))
    await writePlacement(bus, run, stream);
}

/**
 * Deletes all that a run has besides its journal. The summary goes last, so that an interrupted removal leaves the run
 * listed and can be repeated.
 */
export async function eraseRest(bus: Bus, run: string): Promise<void> {
  const hadMounts = await claimsMounts(bus, run);
  const hiddenOwners = [run, ...(await hiddenClaimsOf(bus, run))];
  await Promise.all([erase(bus, files, `${run}.>`), purge(bus, asking, run)]);
  for (const owner of hiddenOwners) await eraseUnclaimedHidden(bus, owner);
  if (hadMounts) await eraseUnclaimedMounts(bus);
  await purge(bus, summaries, run);
}

/** Hidden checks stay until their run is gone, and with it every follow-up and fork that has claimed them. */
async function eraseUnclaimedHidden(bus: Bus, owner: string): Promise<void> {
  const exists = (await new Journal(bus, owner).lastSequence()) > 0;
  if (!exists && !(await isHiddenClaimed(bus, owner))) await purge(bus, hidden, `${owner}.>`);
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
