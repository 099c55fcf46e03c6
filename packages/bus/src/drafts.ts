// A draft is the text of a reply that is still being written. It stays in the process that reads the provider's stream
// until somebody asks for it, so a run that nobody watches sends nothing.
import { SUBJECTS } from "@errand/protocol";
import { z } from "zod";
import { decodeMessage } from "./codec.ts";
import type { Bus } from "./connection.ts";

const TIMEOUT_MS = 1000;
/** Keeps an answer within one message, even if every character is escaped. The rest comes with the next answer. */
const CHARACTERS_MAX = 64_000;

/** Each attempt comes with the length of the text that the asker has already. */
const Question = z.object({ run: z.string(), attempts: z.array(z.tuple([z.string(), z.int()])) });
const Additions = z.array(z.string());

/** A request in flight, and the process that made it. */
export interface DraftAddress {
  owner: string;
  attempt: string;
  offset: number;
}

export function serveDrafts(bus: Bus, owner: string, textOf: (run: string, attempt: string) => string): void {
  function answer({ run, attempts }: z.infer<typeof Question>): string[] {
    const share = Math.floor(CHARACTERS_MAX / attempts.length);
    // Half of a surrogate pair waits for its other half.
    const addition = (attempt: string, offset: number): string =>
      textOf(run, attempt)
        .slice(offset, offset + share)
        .replace(/[\ud800-\udbff]$/, "");
    return attempts.map(([attempt, offset]) => addition(attempt, offset));
  }
  bus.nats.subscribe(SUBJECTS.leaseOwner(owner, "drafts"), {
    callback(error, message) {
      if (error) return;
      decodeMessage(bus, Question, message)
        .then((question) => message.respond(JSON.stringify(answer(question))))
        .catch(() => {});
    },
  });
}

/** What each draft has gained after its offset. A process that does not answer has added nothing. */
export async function readDrafts<Address extends DraftAddress>(
  bus: Bus,
  run: string,
  addresses: Address[],
): Promise<[Address, string][]> {
  const ask = async ([owner, own]: [string, Address[]]): Promise<[Address, string][]> => {
    const question = JSON.stringify({ run, attempts: own.map(({ attempt, offset }) => [attempt, offset]) });
    const additions = await bus.nats
      .request(SUBJECTS.leaseOwner(owner, "drafts"), question, { timeout: TIMEOUT_MS })
      .then((message) => decodeMessage(bus, Additions, message))
      .catch((): string[] => []);
    return own.flatMap((address, index): [Address, string][] =>
      additions[index] ? [[address, additions[index]]] : [],
    );
  };
  return (
    await Promise.all(
      Array.from(
        Map.groupBy(addresses, ({ owner }) => owner),
        ask,
      ),
    )
  ).flat();
}
