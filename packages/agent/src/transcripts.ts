import { type Bus, Journal } from "@errand/bus";
import { isEntry, Transcript } from "@errand/protocol";
import { LRUCache } from "lru-cache";
import { requestBytes } from "./context/view.ts";

/**
 * Recent transcripts. An agent parks for every verdict, and reading its whole past each time would make a long run
 * quadratic.
 */
const lately = new LRUCache<string, { transcript: Transcript; commits: number; last: number | undefined }>({
  maxSize: 32 * 2 ** 20,
  sizeCalculation: ({ transcript }) => requestBytes(transcript),
});

/** An agent's transcript, from the journal messages that hold it. */
export async function readTranscript(bus: Bus, run: string, agent: string, commits: number[]): Promise<Transcript> {
  const key = `${run} ${agent}`;
  const known = lately.get(key);
  // A run that was removed may have been started again under the same id.
  const base = known && commits[known.commits - 1] === known.last ? known : undefined;
  const transcript = base?.transcript.copy() ?? new Transcript();
  for (const { events } of await new Journal(bus, run).pick(commits.slice(base?.commits))) {
    for (const event of events) if (isEntry(event) && event.agent === agent) transcript.add(event);
  }
  if (commits.length > 0)
    lately.set(key, { transcript: transcript.copy(), commits: commits.length, last: commits.at(-1) });
  return transcript;
}
