import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { marker, now } from "../model/play.js";
import { FILE, TEXT } from "../work.js";
import { Stack } from "./stack.js";

/**
 * The measured agents are workers, to which one parent delegates.
 * @param {string} url the model's
 * @param {{ workers?: number, concurrency?: number, sync?: string }} [size]
 * @returns {Promise<import("./index.js").Contender & { stack: Stack }>}
 */
export async function openErrand(url, size) {
  const stack = await Stack.start(url, size);
  stack.write(FILE, TEXT);
  const workerPid = async () => (await stack.service("worker")).pid;
  return {
    stack,
    run: ({ name }) => stack.run({ goal: marker(name, "parent"), inputs: [FILE] }),
    workerPid,
    async storedBytes() {
      // NATS writes its blocks lazily.
      await stack.command("down");
      const bytes = bytesUnder(join(stack.home, "bus"));
      await stack.command("up");
      return bytes;
    },
    async crash(_, running, warmUp) {
      // The second worker comes only now, so that the first holds every agent, as a peer's one process does.
      const first = await workerPid();
      await stack.command("up", "--workers", "2");
      await warmUp();
      const killedAt = now();
      process.kill(first, "SIGKILL");
      await running;
      return killedAt;
    },
    close: () => stack.close(),
  };
}

/**
 * @param {string} folder
 * @returns {number}
 */
function bytesUnder(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((bytes, file) => bytes + statSync(join(file.parentPath, file.name)).size, 0);
}
