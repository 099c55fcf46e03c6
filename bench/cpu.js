import { readFileSync } from "node:fs";
import { childrenOf } from "./memory.js";
import { now } from "./model/play.js";

/** Linux reports times in hundredths of a second, whatever its own clock. */
const TICK_MS = 10;

/**
 * @param {number} pid
 * @returns {{ parent: number, ownMs: number, reapedMs: number }} `reapedMs` is that of its children that have ended
 */
export function statOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").map(Number);
  const [user, system, reapedUser, reapedSystem] = fields.slice(11, 15);
  return { parent: fields[1], ownMs: TICK_MS * (user + system), reapedMs: TICK_MS * (reapedUser + reapedSystem) };
}

/**
 * @param {number} pid
 * @returns {number} the CPU milliseconds of a process and of all that it has started
 */
function treeMs(pid) {
  try {
    const { ownMs, reapedMs } = statOf(pid);
    return childrenOf(pid).reduce((sum, child) => sum + treeMs(child), ownMs + reapedMs);
  } catch (error) {
    if (!["ENOENT", "ESRCH"].includes(error.code)) throw error;
    return 0;
  }
}

/**
 * Times `act` by the clock, and by the CPU of a tree of processes and of any command that is run to its end meanwhile.
 * @template T
 * @param {number} root
 * @param {() => Promise<T>} act
 * @returns {Promise<{ ms: number, cpuMs: number, value: T }>}
 */
export async function timed(root, act) {
  const cpuMs = () => treeMs(root) + statOf(process.pid).reapedMs;
  const [began, before] = [now(), cpuMs()];
  const value = await act();
  return { ms: now() - began, cpuMs: cpuMs() - before, value };
}
