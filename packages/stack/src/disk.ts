import { randomBytes } from "node:crypto";
import { appendFileSync, statfsSync, statSync, truncateSync } from "node:fs";
import { COMPACTION_ROOM_BYTES } from "@errand/bus";
import type { Home } from "./home.ts";

/** With less than this free, the disk counts as full and no run starts. */
const RUN_BYTES_MIN = 2 ** 20;
/** With less than this free, a write may have failed, and the stack may not start. */
const STACK_BYTES_MIN = 128 * 1024;
const RESERVE_BYTES_MAX = 4 * 2 ** 20;
/** The reserve takes at most this share of the free space. */
const RESERVE_SHARE = 1 / 4;

/**
 * The disk that holds a home. Even reading and removing runs write a little, so a file called the reserve takes up
 * some space while there is plenty, and gives that space back when the disk is full.
 */
export class Disk {
  private readonly home: Home;
  private readonly reserve: string;

  constructor(home: Home) {
    this.home = home;
    this.reserve = home.file("stack", "reserve");
  }

  /** Infinity where the system does not say. */
  get freeBytes(): number {
    try {
      const { blocks, bfree, bavail, bsize } = statfsSync(this.home.path);
      return blocks === 0 ? Infinity : (process.geteuid?.() === 0 ? bfree : bavail) * bsize;
    } catch {
      return Infinity;
    }
  }

  get isExhausted(): boolean {
    return this.freeBytes < STACK_BYTES_MIN;
  }

  get hasRoomToCompact(): boolean {
    return this.freeBytes >= COMPACTION_ROOM_BYTES;
  }

  /** What to tell the user, if the disk is full. */
  get problem(): string | undefined {
    if (this.freeBytes >= RUN_BYTES_MIN) return undefined;
    return `The disk that holds ${this.home.path} is full. Free some space, or remove runs with \`errand rm\`.`;
  }

  fillReserve(): void {
    const held = this.reservedBytes;
    const missing = Math.floor(Math.min(RESERVE_BYTES_MAX, (this.freeBytes + held) * RESERVE_SHARE)) - held;
    if (missing <= 0 || this.freeBytes - missing < RUN_BYTES_MIN) return;
    try {
      // Zeros would take no space on a disk that compresses.
      appendFileSync(this.reserve, randomBytes(missing), { mode: 0o600 });
    } catch {
      // The stack works without a reserve.
    }
  }

  /** @param share of the reserve, from 0 to 1 */
  releaseReserve(share: number): void {
    const held = this.reservedBytes;
    if (held > 0) truncateSync(this.reserve, Math.floor(held * (1 - share)));
  }

  private get reservedBytes(): number {
    return statSync(this.reserve, { throwIfNoEntry: false })?.size ?? 0;
  }
}
