import { journalStream, STREAMS, type Stream, SUBJECTS } from "@errand/protocol";
import {
  JetStreamApiCodes,
  JetStreamApiError,
  type MsgRequest,
  type PubAck,
  RetentionPolicy,
  StorageType,
  type StoredMsg,
  type StreamConfig,
} from "@nats-io/jetstream";
import { errors } from "@nats-io/transport-node";
import type { Bus } from "./connection.ts";

const QUEUE = { retention: RetentionPolicy.Workqueue };
const LATEST_ONLY = { max_msgs_per_subject: 1 };
const announced = ({ subject }: Stream): Partial<StreamConfig> => ({
  republish: { src: `${subject}.>`, dest: SUBJECTS.appended(">") },
});

const SETTINGS: Record<keyof typeof STREAMS, Partial<StreamConfig>> = {
  journal: announced(STREAMS.journal),
  files: {},
  hidden: {},
  parents: QUEUE,
  workers: QUEUE,
  candidates: QUEUE,
  index: {},
  summaries: LATEST_ONLY,
  live: LATEST_ONLY,
  memory: LATEST_ONLY,
  asking: LATEST_ONLY,
  scripts: LATEST_ONLY,
  ledgers: LATEST_ONLY,
  batches: LATEST_ONLY,
  gateway: LATEST_ONLY,
};

export function createStreams(bus: Bus, replicas?: number): Promise<void> {
  const keys = Object.keys(STREAMS) as (keyof typeof STREAMS)[];
  return createMissing(
    bus,
    keys.map((key) => [STREAMS[key], SETTINGS[key]]),
    replicas,
  );
}

export function createJournalStreams(bus: Bus, count: number, replicas?: number): Promise<void> {
  const streams = Array.from({ length: count }, (_, index) => journalStream(index));
  return createMissing(
    bus,
    streams.map((stream) => [stream, announced(stream)]),
    replicas,
  );
}

/** An existing stream keeps its settings, which an operator may have tuned. */
async function createMissing(
  bus: Bus,
  streams: [Stream, Partial<StreamConfig>][],
  replicas: number = bus.nats.info?.cluster ? 3 : 1,
): Promise<void> {
  const existing = await bus.persist("list the streams", () => Array.fromAsync(bus.manager.streams.names()));
  for (const [{ name, subject }, settings] of streams) {
    if (existing.includes(name)) continue;
    const config = { name, subjects: [`${subject}.>`], storage: StorageType.File, num_replicas: replicas, ...settings };
    await bus.persist(`create the stream ${name}`, () => bus.manager.streams.add(config));
  }
}

/** The subjects under a prefix that hold a message, without that prefix. */
export async function listSubjects(bus: Bus, { name }: Stream, prefix: string): Promise<string[]> {
  const { state } = await bus.persist(`list ${name}`, () =>
    bus.manager.streams.info(name, { subjects_filter: `${prefix}.>` }),
  );
  return Object.keys(state.subjects ?? {}).map((subject) => subject.slice(prefix.length + 1));
}

/** Deletes the messages of one subject under the stream's own, which may end in a wildcard. */
export async function purge(
  bus: Bus,
  stream: Stream,
  name: string,
  options?: { keep: number } | { seq: number },
): Promise<void> {
  const filter = `${stream.subject}.${name}`;
  await bus.persist(`delete from ${stream.name}`, () => bus.manager.streams.purge(stream.name, { filter, ...options }));
}

export function getMessage(
  bus: Bus,
  stream: Stream,
  query: MsgRequest & { next_by_subj?: string },
): Promise<StoredMsg | null> {
  return bus.persist(`read ${stream.name}`, () =>
    bus.inWindow(stream.name, () => bus.manager.streams.getMessage(stream.name, query)),
  );
}

/** One try at a write. A subject's first two words name its stream. */
export function publish(bus: Bus, ...message: Parameters<Bus["streams"]["publish"]>): Promise<PubAck> {
  return bus.inWindow(message[0].split(".", 2).join("."), () => bus.streams.publish(...message));
}

/**
 * Appends only if the subject's last message still has the sequence `after`, where 0 means that it has no message.
 * @param findOwn looks for an earlier try of this call, which may have been stored with only its acknowledgement lost
 * @returns the new message's sequence, or undefined if another message came first. Without `findOwn`, that other
 * message may be an earlier try.
 */
export function appendAfter(
  bus: Bus,
  subject: string,
  after: number,
  payload: Uint8Array | string,
  findOwn?: () => Promise<number | undefined>,
): Promise<number | undefined> {
  return bus.persist(`write to ${subject}`, async (tries) => {
    try {
      const options = { expect: { lastSubjectSequence: after } };
      return (await publish(bus, subject, payload, options)).seq;
    } catch (error) {
      if (error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamWrongLastSequence)
        return tries > 0 ? findOwn?.() : undefined;
      if (error instanceof errors.TimeoutError && bus.isConnected)
        throw new Error("NATS does not answer, and its disk may be full", { cause: error });
      throw error;
    }
  });
}
