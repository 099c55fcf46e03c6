import {
  agentQueue,
  candidateQueue,
  consume,
  enqueue,
  FOLLOW_UP_HEADER,
  type ServiceContext,
  unseal,
} from "@errand/bus";
import { Batch, type Event, STREAMS } from "@errand/protocol";

const SLOTS = 64;

export const needsFollowUp = ({ type }: Event): boolean => type === "agent.queued" || type === "candidate.queued";

/**
 * Turns journalled events into queue items. It reads them from the journal with a durable consumer, so a guard that
 * dies between an append and its follow-up has it redone. An item that is queued twice is harmless.
 */
export function runOutbox({ bus, log, draining }: ServiceContext): Promise<{ done: Promise<void> }> {
  const { journal } = STREAMS;
  const config = { durable_name: "outbox", filter_subject: `${journal.subject}.*` };
  return consume(bus, journal, config, { slots: () => SLOTS, signal: draining, log }, async (message) => {
    if (!message.headers?.has(FOLLOW_UP_HEADER)) return;
    const run = message.subject.slice(journal.subject.length + 1);
    for (const event of (await unseal(bus, Batch, message)).events) {
      if (event.type === "agent.queued") await enqueue(bus, agentQueue(event.pool), { run, agent: event.agent });
      if (event.type === "candidate.queued")
        await enqueue(bus, candidateQueue, { run, agent: event.agent, key: event.key });
    }
  });
}
