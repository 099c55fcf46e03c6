import { askGuard, type Bus } from "@errand/bus";
import { type Assignment, type AttemptResult, costOf, priceAt } from "@errand/protocol";
import { Halted } from "./errors.ts";

/** Sends the guard the result of each of an agent's attempts, and keeps the limits that the guard answers with. */
export class Recorder {
  /** The output cap of the next request. */
  cap: number;
  nanosLeft: number;
  private readonly assignment: Assignment;
  private readonly send: (result: AttemptResult) => ReturnType<typeof askGuard<"record">>;
  /** A reply that is to be recorded with the next reservation, if that comes before the event loop's next turn. */
  private deferred: { result: AttemptResult; flush: NodeJS.Immediate } | undefined;
  /** A deferred reply that has been sent alone after all. */
  recording: Promise<void> | undefined;

  constructor(bus: Bus, run: string, agent: string, assignment: Assignment) {
    this.cap = assignment.cap;
    this.nanosLeft = assignment.nanosLeft;
    this.assignment = assignment;
    this.send = (result) => askGuard(bus, run, "record", { agent, epoch: assignment.epoch, ...result });
  }

  async record(result: AttemptResult): Promise<void> {
    const answer = await this.send(result);
    if (answer === "halt") throw new Halted();
    this.cap = answer.cap;
    this.nanosLeft = answer.nanosLeft;
  }

  /** For a reply that only reads from memory. Its calls finish at once, so its record can travel with the next reservation. */
  defer(result: AttemptResult): void {
    const { model } = this.assignment;
    const price = priceAt(model, Date.now());
    const { charge } = result.outcome;
    this.cap = model.maxOutputTokens;
    if (typeof charge === "object") this.nanosLeft = Math.max(0, this.nanosLeft - costOf(charge, price));
    const flush = setImmediate(() => {
      this.deferred = undefined;
      this.recording = this.record(result);
      // The next command awaits this promise, and so meets any error.
      this.recording.catch(() => {});
    });
    this.deferred = { result, flush };
  }

  takeDeferred(): AttemptResult | undefined {
    const { deferred } = this;
    clearImmediate(deferred?.flush);
    this.deferred = undefined;
    return deferred?.result;
  }

  /** Every command but a reservation must wait for this, or the guard would get a reply's results before the reply. */
  async flush(): Promise<void> {
    const result = this.takeDeferred();
    await (result ? this.record(result) : this.recording);
  }
}
