import { randomUUID } from "node:crypto";
import { endOfJournals, KeyValueStore, readJournals } from "@errand/bus";
import { STREAMS } from "@errand/protocol";
import { z } from "zod";
import { type GatewayContext, pause } from "../context.ts";
import { Deliveries } from "./deliveries.ts";
import { NOTICED_TYPES, noticesIn, type Receiver } from "./receiver.ts";

const POLL_MS = 200;
const RENEW_MS = 1000;
/** A cursor that has not been written for this long has lost its owner. */
const LEASE_MS = 4000;

/**
 * Every notice up to `after` in the journal's first stream, and up to `others` in its other streams, is delivered or
 * pending. `owner` is the gateway that works on them.
 */
const Cursor = z.object({
  version: z.literal(1),
  after: z.number(),
  others: z.array(z.number()).optional(),
  owner: z.string().optional(),
});
type Cursor = z.infer<typeof Cursor>;

const cursorAt = ([after = 0, ...others]: number[]): Cursor => ({ version: 1, after, others });

/**
 * Turns the journals into deliveries to one receiver. A delivery is stored before the cursor passes its commit, so a
 * crash can repeat a delivery and cannot lose one. One gateway at a time owns the cursor, which only spares repeats.
 */
export class Outbox {
  private readonly id = randomUUID();
  private readonly gateway: GatewayContext;
  private readonly receiver: Receiver;
  private readonly store: KeyValueStore<Cursor>;
  private readonly key: string[];

  private constructor(gateway: GatewayContext, receiver: Receiver) {
    this.gateway = gateway;
    this.receiver = receiver;
    this.store = new KeyValueStore(gateway.session.bus, STREAMS.gateway, Cursor);
    this.key = ["cursor", receiver.name];
  }

  /** A new receiver is told only of what happens from now on. */
  static async open(gateway: GatewayContext, receiver: Receiver): Promise<Outbox> {
    const outbox = new Outbox(gateway, receiver);
    await outbox.store.put(outbox.key, cursorAt(await endOfJournals(gateway.session.bus)), 0);
    return outbox;
  }

  /** Works until the gateway drains. */
  async run(): Promise<void> {
    const { draining, log } = this.gateway;
    for (let seen = { revision: -1, at: 0 }; !draining.aborted; await pause(RENEW_MS / 2, draining)) {
      try {
        const { value: cursor, revision } = await this.store.get(this.key);
        if (revision !== seen.revision) seen = { revision, at: performance.now() };
        const isFree = (cursor?.owner ?? this.id) === this.id || performance.now() - seen.at > LEASE_MS;
        if (cursor && isFree && (await this.store.put(this.key, { ...cursor, owner: this.id }, revision)))
          await this.own([cursor.after, ...(cursor.others ?? [])]);
      } catch (error) {
        log.error({ receiver: this.receiver.name, err: error }, "the journals could not be read");
        await pause(LEASE_MS, draining);
      }
    }
  }

  /** Works until the gateway drains, or another has taken the cursor. */
  private async own(start: number[]): Promise<void> {
    const { session, draining } = this.gateway;
    await using deliveries = await Deliveries.load(this.gateway, this.receiver);
    // A restore or a power cut can leave the journals shorter than the cursor knows them.
    let after = (await endOfJournals(session.bus)).map((end, stream) => Math.min(start[stream] ?? 0, end));
    for (let renewedAt = 0; !draining.aborted; ) {
      const { commits, end } = await readJournals(session.bus, after, NOTICED_TYPES);
      const notices = commits.flatMap(({ run, sequence, commit }) =>
        noticesIn(commit).map((event) => ({ run, sequence, event })),
      );
      const added = await deliveries.store(notices.filter(({ event }) => this.receiver.events.includes(event)));
      if (added.length > 0 || performance.now() - renewedAt > RENEW_MS) {
        if (!(await this.save(end, this.id))) return;
        renewedAt = performance.now();
      }
      for (const delivery of added) deliveries.schedule(delivery);
      if (end.join() === after.join()) await pause(POLL_MS, draining);
      after = end;
    }
    await deliveries[Symbol.asyncDispose]();
    await this.save(after, undefined);
  }

  /** @returns false if another gateway owns the cursor now */
  private async save(after: number[], owner: string | undefined): Promise<boolean> {
    const saved = await this.store.change(this.key, cursorAt(after), (kept) =>
      kept.owner === this.id ? { ...kept, ...cursorAt(after), owner } : undefined,
    );
    return saved.owner === owner;
  }
}
