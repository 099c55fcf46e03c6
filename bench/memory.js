import { readFileSync } from "node:fs";

const SAMPLE_EVERY_MS = 50;

/**
 * @param {number} pid
 * @returns {number} the most bytes that it has had resident
 */
export function peakBytes(pid) {
  const [, kilobytes = 0] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8")) ?? [];
  return 1024 * Number(kilobytes);
}

/**
 * Follows the peak memory of some processes and all that they start, while `act` runs.
 * @param {number[]} pids
 * @param {number[]} uncounted those whose own memory is left out
 * @param {() => Promise<unknown>} act
 * @returns {Promise<{ bytes: number, pid: number }>} the largest
 */
export async function largestDuring(pids, uncounted, act) {
  let largest = { bytes: 0, pid: 0 };
  const visit = (pid) => {
    try {
      const bytes = uncounted.includes(pid) ? 0 : peakBytes(pid);
      if (bytes > largest.bytes) largest = { bytes, pid };
      childrenOf(pid).forEach(visit);
    } catch (error) {
      const hasEnded = ["ENOENT", "ESRCH"].includes(error.code);
      if (!hasEnded) throw error;
    }
  };
  const timer = setInterval(() => pids.forEach(visit), SAMPLE_EVERY_MS);
  await act().finally(() => clearInterval(timer));
  pids.forEach(visit);
  return largest;
}

/**
 * @param {number} pid
 * @returns {number[]}
 */
export function childrenOf(pid) {
  const list = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8");
  return list.split(" ").filter(Boolean).map(Number);
}
