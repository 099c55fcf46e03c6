import { readFileSync } from "node:fs";

/**
 * @param {number} pid
 * @returns {number} the most bytes that it has had resident
 */
export function peakBytes(pid) {
  const [, kilobytes = 0] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8")) ?? [];
  return 1024 * Number(kilobytes);
}
