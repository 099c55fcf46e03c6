import { setTimeout as sleep } from "node:timers/promises";
import { Bus } from "@errand/bus";
import { STREAMS } from "@errand/protocol";
import { Disk } from "./disk.ts";
import type { Home } from "./home.ts";
import type { SupervisedProcess } from "./supervised.ts";

const LOOK_EVERY_MS = 1000;
const FAILURES_MAX = 2;
const DISK_EVERY_MS = 100;

/**
 * Keeps the disk's reserve, and restarts NATS when a disk that was full has room again. A stream that has failed to
 * write stays broken until then, and on some versions of NATS only another write would show that.
 * @returns a function that looks at the disk at once
 */
export function watchDisk(home: Home, nats: SupervisedProcess): () => void {
  const disk = new Disk(home);
  let wasExhausted = false;
  function look(): void {
    const { isExhausted } = disk;
    if (wasExhausted && !isExhausted) restart(nats, "the disk was full");
    wasExhausted = isExhausted;
    disk.fillReserve();
  }
  setInterval(look, DISK_EVERY_MS).unref();
  return look;
}

/**
 * Restarts a NATS whose store has stopped answering for a cause that free space does not show, such as a quota.
 * A server that takes no connection at all is left alone: it is frozen, or starting, and may yet come round.
 */
export async function watchNats(home: Home, nats: SupervisedProcess, bus: Bus): Promise<void> {
  for (let failures = 0; !bus.nats.isClosed() && home.hasBus; await sleep(LOOK_EVERY_MS)) {
    failures = (await storeAnswers(bus)) ? 0 : failures + 1;
    if (failures < FAILURES_MAX || new Disk(home).isExhausted) continue;
    const { child } = nats;
    const fresh = await Bus.connect(home.address("supervisor") ?? { url: "" }, "client").catch(() => undefined);
    if (!fresh) continue;
    const isStuck = !(await storeAnswers(fresh));
    await fresh.close();
    if (!isStuck || child !== nats.child) continue;
    restart(nats, "it no longer stores anything");
    failures = 0;
  }
}

const storeAnswers = (bus: Bus): Promise<boolean> =>
  bus.manager.streams.info(STREAMS.journal.name).then(
    () => true,
    () => false,
  );

function restart(nats: SupervisedProcess, reason: string): void {
  console.error(`${new Date().toISOString()} nats is killed, because ${reason}`);
  nats.child.kill("SIGKILL");
}
