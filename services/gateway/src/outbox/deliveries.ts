import { type Appended, Journal, KeyValueStore } from "@errand/bus";
import { messageOf, STREAMS, WebhookEvent } from "@errand/protocol";
import pLimit from "p-limit";
import pMap from "p-map";
import { z } from "zod";
import type { GatewayContext } from "../context.ts";
import { idOf, type Notice, type Receiver } from "./receiver.ts";

const AT_ONCE = 16;
const PAUSE_FIRST_MS = 1000;
const PAUSE_MAX_MS = 3600_000;
const PATIENCE_MS = 24 * 3600_000;
const JITTER = 0.2;
const STOP_WAIT_MS = 2000;

/** A notice that its receiver has not taken yet. `since` is the time of the first failure. */
const Delivery = z.object({
  version: z.literal(1),
  run: z.string(),
  sequence: z.number(),
  event: WebhookEvent,
  failures: z.int(),
  dueAt: z.number(),
  since: z.number().optional(),
});
type Delivery = z.infer<typeof Delivery>;

/** A delivery after one more failure, or undefined once it has failed for a day. */
export function afterFailure(delivery: Delivery, now: number, random = Math.random()): Delivery | undefined {
  const { failures, since = now } = delivery;
  if (now - since >= PATIENCE_MS) return undefined;
  const pauseMs = Math.min(PAUSE_FIRST_MS * 2 ** failures, PAUSE_MAX_MS) * (1 - JITTER * random);
  return { ...delivery, failures: failures + 1, since, dueAt: now + Math.round(pauseMs) };
}

/** One receiver's pending deliveries. Each is tried by itself, so one that keeps failing holds back no other. */
export class Deliveries implements AsyncDisposable {
  private readonly gateway: GatewayContext;
  private readonly receiver: Receiver;
  private readonly kept: KeyValueStore<Delivery>;
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly underWay = new Set<Promise<void>>();
  private readonly inTurn = pLimit(AT_ONCE);
  private readonly cutOff = new AbortController();
  private isStopped = false;

  private constructor(gateway: GatewayContext, receiver: Receiver) {
    this.gateway = gateway;
    this.receiver = receiver;
    this.kept = new KeyValueStore(gateway.session.bus, STREAMS.gateway, Delivery);
  }

  static async load(gateway: GatewayContext, receiver: Receiver): Promise<Deliveries> {
    const deliveries = new Deliveries(gateway, receiver);
    for (const outcome of ["delivered", "failed", "dropped"])
      gateway.metrics.deliveries.inc({ receiver: receiver.name, outcome }, 0);
    const pending = await deliveries.kept.list(["delivery", receiver.name]);
    for (const delivery of pending.sort((a, b) => a.sequence - b.sequence)) deliveries.schedule(delivery);
    deliveries.measure();
    return deliveries;
  }

  /** @returns the deliveries that are not scheduled yet */
  store(notices: Notice[]): Promise<Delivery[]> {
    const put = async (notice: Notice): Promise<Delivery> => {
      const delivery: Delivery = { version: 1, ...notice, failures: 0, dueAt: 0 };
      await this.kept.put(this.keyOf(notice), delivery, 0);
      return delivery;
    };
    return pMap(
      notices.filter((notice) => !this.timers.has(idOf(notice))),
      put,
      { concurrency: AT_ONCE },
    );
  }

  schedule(delivery: Delivery): void {
    if (this.isStopped) return;
    const begin = (): Promise<void> => {
      const trying = this.attempt(delivery)
        .catch((error: unknown) => {
          this.gateway.log.error({ receiver: this.receiver.name, err: error }, "a delivery could not be recorded");
          this.schedule({ ...delivery, dueAt: Date.now() + PAUSE_MAX_MS });
        })
        .finally(() => this.underWay.delete(trying));
      this.underWay.add(trying);
      return trying;
    };
    const waitMs = Math.min(Math.max(0, delivery.dueAt - Date.now()), PAUSE_MAX_MS);
    this.timers.set(
      idOf(delivery),
      setTimeout(() => void this.inTurn(begin), waitMs),
    );
    this.measure();
  }

  /** Gives the tries under way a moment to finish. All else stays stored, for the next owner. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.isStopped = true;
    this.inTurn.clearQueue();
    for (const timer of this.timers.values()) clearTimeout(timer);
    const timer = setTimeout(() => this.cutOff.abort(), STOP_WAIT_MS);
    await Promise.all(this.underWay);
    clearTimeout(timer);
    this.gateway.metrics.pending.remove({ receiver: this.receiver.name });
  }

  private async attempt(delivery: Delivery): Promise<void> {
    const { session, log } = this.gateway;
    const { run, sequence } = delivery;
    const about = { receiver: this.receiver.name, run };
    try {
      const journal: Appended[] = [];
      for await (const appended of new Journal(session.bus, run).read())
        if (appended.sequence <= sequence) journal.push(appended);
      if (journal.at(-1)?.sequence !== sequence) {
        log.info(about, "a run was removed before its receiver was told");
        return await this.finish(delivery);
      }
      await this.receiver.deliver(delivery, journal, this.cutOff.signal);
    } catch (error) {
      if (this.cutOff.signal.aborted) return;
      const next = afterFailure(delivery, Date.now());
      if (!next) {
        log.error({ ...about, cause: messageOf(error) }, "a delivery has failed for a day, and is dropped");
        return this.finish(delivery, "dropped");
      }
      log.warn(
        { ...about, cause: messageOf(error), failures: next.failures },
        "a delivery failed, and will be tried again",
      );
      this.count("failed");
      const key = this.keyOf(delivery);
      await this.kept.put(key, next, (await this.kept.get(key)).revision);
      return this.schedule(next);
    }
    await this.finish(delivery, "delivered");
  }

  private async finish(delivery: Delivery, outcome?: "delivered" | "dropped"): Promise<void> {
    await this.kept.delete(this.keyOf(delivery));
    this.timers.delete(idOf(delivery));
    if (outcome) this.count(outcome);
    this.measure();
  }

  private count(outcome: string): void {
    this.gateway.metrics.deliveries.inc({ receiver: this.receiver.name, outcome });
  }

  private measure(): void {
    this.gateway.metrics.pending.set({ receiver: this.receiver.name }, this.timers.size);
  }

  private keyOf(notice: Notice): string[] {
    return ["delivery", this.receiver.name, idOf(notice)];
  }
}
