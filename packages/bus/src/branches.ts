// What a follow-up or a fork shares with other runs is noted by empty messages among its own files, which go with it.
import { type Origin, STREAMS } from "@errand/protocol";
import type { Bus } from "./connection.ts";
import { appendAfter, getMessage } from "./streams.ts";

const { files } = STREAMS;

/** Claims the hidden checks that a run needs, and enters the run in its session. */
export async function markBranch(bus: Bus, run: string, { hiddenIn, session }: Origin): Promise<void> {
  await appendAfter(bus, `${files.subject}.${run}.hidden.${hiddenIn}`, 0, "");
  if (session) await appendAfter(bus, `${files.subject}.${run}.session.${session}`, 0, "");
}

/** The marks that fit a pattern, each as the parts of its subject. */
async function* marks(bus: Bus, pattern: string): AsyncGenerator<{ run: string; target: string }> {
  for (let seq = 1; ; ) {
    const message = await getMessage(bus, files, { seq, next_by_subj: `${files.subject}.${pattern}` });
    if (!message) return;
    const [run = "", , target = ""] = message.subject.split(".").slice(-3);
    yield { run, target };
    seq = message.seq + 1;
  }
}

/** The follow-ups of the session that a run began, in no fixed order, since compaction moves marks. */
export const followUpsOf = (bus: Bus, first: string): Promise<string[]> =>
  Array.fromAsync(marks(bus, `*.session.${first}`), ({ run }) => run);

/** The runs under whose ids a run's hidden checks are stored, besides its own. */
export const hiddenClaimsOf = (bus: Bus, run: string): Promise<string[]> =>
  Array.fromAsync(marks(bus, `${run}.hidden.*`), ({ target }) => target);

export const isHiddenClaimed = async (bus: Bus, owner: string): Promise<boolean> =>
  !(await marks(bus, `*.hidden.${owner}`).next()).done;
