import { statfsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Bus } from "@errand/bus";
import { STREAMS } from "@errand/protocol";
import type { Home } from "./home.ts";
import type { Kept } from "./kept.ts";

const LOOK_EVERY_MS = 1000;
const FAILURES_MAX = 2;
const ROOM_BYTES_MIN = 2 ** 20;

/**
 * When its disk fills, NATS turns JetStream off and stays up like that. This restarts it once there is room again.
 * A server that takes no connection at all is left alone: it is frozen, or starting, and may yet come round.
 */
export async function nurseNats(home: Home, nats: Kept, bus: Bus): Promise<void> {
  for (let failures = 0; !bus.nats.isClosed() && home.hasBus; await sleep(LOOK_EVERY_MS)) {
    failures = (await storeAnswers(bus)) ? 0 : failures + 1;
    if (failures < FAILURES_MAX || !hasRoom(home)) continue;
    const { child } = nats;
    const fresh = await Bus.connect(home.address("supervisor") ?? { url: "" }, "client").catch(() => undefined);
    if (!fresh) continue;
    const isStuck = !(await storeAnswers(fresh));
    await fresh.close();
    if (!isStuck) continue;
    console.error(`${new Date().toISOString()} nats no longer stores anything, and is killed`);
    child.kill("SIGKILL");
    failures = 0;
  }
}

const storeAnswers = (bus: Bus): Promise<boolean> =>
  bus.manager.streams.info(STREAMS.journal.name).then(
    () => true,
    () => false,
  );

function hasRoom(home: Home): boolean {
  const { bavail, bsize } = statfsSync(home.path);
  return bavail * bsize >= ROOM_BYTES_MIN;
}
