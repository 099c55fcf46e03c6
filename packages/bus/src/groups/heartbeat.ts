import { hostname } from "node:os";
import { STREAMS } from "@errand/protocol";
import { z } from "zod";
import type { Bus } from "../connection.ts";
import { KeyValueStore } from "../key-value.ts";

/** A driver that has been silent this long is taken for dead. */
export const SILENCE_MS = 5000;

const Beat = z.object({ version: z.literal(1), host: z.string(), pid: z.int(), at: z.number() });
type Beat = z.infer<typeof Beat>;

/** Says whether any process is driving a group. A heartbeat is no lock: two drivers start the same runs, each once. */
export class Heartbeat {
  private readonly store: KeyValueStore<Beat>;
  private readonly key: string[];

  constructor(bus: Bus, group: string) {
    this.store = new KeyValueStore(bus, STREAMS.batches, Beat);
    this.key = [group, "pulse"];
  }

  /** @param graceMs how much longer than usual the driver may now be silent */
  beat(pid: number = process.pid, graceMs = 0): Promise<void> {
    return this.write(pid, Date.now() + graceMs);
  }

  end(): Promise<void> {
    return this.write(process.pid, 0);
  }

  async isAlive(): Promise<boolean> {
    const { value } = await this.store.get(this.key);
    if (!value || Date.now() - value.at > SILENCE_MS) return false;
    return value.host !== hostname() || exists(value.pid);
  }

  /** A write that loses a race needs no retry, since another driver has then just sent a heartbeat. */
  private async write(pid: number, at: number): Promise<void> {
    const { revision } = await this.store.get(this.key);
    await this.store.put(this.key, { version: 1, host: hostname(), pid, at }, revision);
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
