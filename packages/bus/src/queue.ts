import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { QueuedAgent, QueuedCandidate, STREAMS, type Stream } from "@errand/protocol";
import { AckPolicy, type Consumer, type JsMsg } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { Logger } from "pino";
import type { z } from "zod";
import { decodeMessage, parse } from "./codec.ts";
import { type Bus, BusError } from "./connection.ts";
import { publish } from "./streams.ts";

const ACK_WAIT_MS = 3000;
const HEARTBEAT_MS = 1000;
const PULL_MS = 2000;
/** Small pulls keep one process from taking work that others have room for. */
const PULL_MAX = 16;
const FAILED_PULL_PAUSE_MS = 100;

export interface Queue<Item> {
  stream: Stream;
  name: string;
  item: z.ZodType<Item>;
}

export const agentQueue = (pool: string | undefined): Queue<QueuedAgent> =>
  pool === undefined
    ? { stream: STREAMS.parents, name: "all", item: QueuedAgent }
    : { stream: STREAMS.workers, name: pool, item: QueuedAgent };

export const candidateQueue: Queue<QueuedCandidate> = {
  stream: STREAMS.candidates,
  name: "all",
  item: QueuedCandidate,
};

export async function enqueue<Item>(bus: Bus, { stream, name, item: schema }: Queue<Item>, item: Item): Promise<void> {
  const payload = JSON.stringify(parse(schema, item));
  await bus.persist(`write to ${stream.name}`, () => publish(bus, `${stream.subject}.${name}`, payload));
}

export interface Delivery {
  ack(): void;
  /** Returns the item to the queue, for the next process with a free slot. */
  handBack(): void;
}

export interface ConsumerOptions {
  /** How many items may be handled at once. */
  slots: () => number;
  /** Stops the taking of new items. Items in flight are finished. */
  signal: AbortSignal;
  log: Logger;
}

/**
 * Joins a queue. An item is acknowledged when `handle` returns, unless `handle` has settled it earlier. If this process
 * dies before then, the item is delivered again.
 * @returns once the queue is joined. `done` settles after `signal` has aborted and the last item is finished.
 */
export async function joinQueue<Item>(
  bus: Bus,
  { stream, name, item }: Queue<Item>,
  options: ConsumerOptions,
  handle: (item: Item, delivery: Delivery) => Promise<void>,
): Promise<{ done: Promise<void> }> {
  const settings = {
    durable_name: name,
    filter_subject: `${stream.subject}.${name}`,
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(ACK_WAIT_MS),
    max_ack_pending: -1,
  };
  const info = await bus.persist(
    `join ${stream.name}`,
    () => bus.manager.consumers.add(stream.name, settings),
    options.signal,
  );
  const unacknowledged = new Set<JsMsg>();
  const heartbeat = setInterval(() => {
    if (!bus.nats.isClosed()) for (const message of unacknowledged) message.working();
  }, HEARTBEAT_MS);

  async function take(message: JsMsg): Promise<void> {
    const ack = (): void => void (unacknowledged.delete(message) && message.ack());
    const handBack = (): void => void (unacknowledged.delete(message) && message.nak());
    unacknowledged.add(message);
    try {
      await handle(await decodeMessage(bus, item, message), { ack, handBack });
      ack();
    } catch (error) {
      options.log.error({ err: error, subject: message.subject }, "could not handle a message");
      // After an outage the item comes back, when its acknowledgement is overdue. Any other error would happen again.
      if (unacknowledged.delete(message) && !(error instanceof BusError)) message.term();
    }
  }

  const done = pull(bus, bus.streams.consumers.getConsumerFromInfo(info), options, take);
  return { done: done.finally(() => clearInterval(heartbeat)) };
}

async function pull(
  bus: Bus,
  consumer: Consumer,
  options: ConsumerOptions,
  take: (message: JsMsg) => Promise<void>,
): Promise<void> {
  const inFlight = new Set<Promise<void>>();
  const vacancy = new EventTarget();
  while (!options.signal.aborted && !bus.nats.isClosed()) {
    const free = options.slots() - inFlight.size;
    if (free <= 0) {
      await once(vacancy, "freed");
      continue;
    }
    try {
      const messages = await consumer.fetch({ max_messages: Math.min(free, PULL_MAX), expires: PULL_MS });
      const stop = (): void => messages.stop();
      // A pull that is lost with its server would never say that it has expired.
      const overdue = setTimeout(stop, 2 * PULL_MS);
      options.signal.addEventListener("abort", stop);
      void messages.closed().finally(() => {
        clearTimeout(overdue);
        options.signal.removeEventListener("abort", stop);
      });
      for await (const message of messages) {
        const taken: Promise<void> = take(message).finally(() => {
          inFlight.delete(taken);
          vacancy.dispatchEvent(new Event("freed"));
        });
        inFlight.add(taken);
      }
    } catch (error) {
      options.log.debug({ err: error }, "a pull failed");
      await sleep(FAILED_PULL_PAUSE_MS);
    }
  }
  await Promise.all(inFlight);
}
