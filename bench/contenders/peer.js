import { Child } from "../child.js";
import { now } from "../model/play.js";
import { removeFolder, scratchFolder } from "../scratch.js";

/**
 * A contender that is a library: one process runs all its agents.
 * @param {string} program a file in loops/
 * @param {Record<string, string>} settings
 * @returns {Promise<import("./index.js").Contender>}
 */
export async function openPeer(program, settings) {
  const folder = scratchFolder();
  const start = () => new Child(new URL(`../loops/${program}`, import.meta.url), { ...settings, folder });
  let child = start();
  await child.call("ready");
  return {
    run: ({ name, agents }) => child.call("run", name, agents),
    workerPid: async () => child.pid,
    storedBytes: () => child.call("storedBytes"),
    async crash({ name, agents }, running) {
      const killedAt = now();
      await Promise.allSettled([child.kill(), running]);
      child = start();
      await child.call("resume", name, agents);
      return killedAt;
    },
    async close() {
      await child.kill();
      removeFolder(folder);
    },
  };
}
