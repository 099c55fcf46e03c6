import { readdirSync, readFileSync, statfsSync } from "node:fs";
import { DISKS } from "./bubblewrap.ts";

export interface Usage {
  /** Threads count. */
  processes: number;
  memoryMb: number;
  /** The files and folders on all the sandbox's disks. */
  entries: number;
}

/**
 * Measures a sandbox over all its processes. The figures are read from outside, where the code cannot interfere.
 * @param pid the sandbox's first process, through whose root the sandbox's own /proc is seen
 */
export function measure(pid: number): Usage {
  const root = `/proc/${pid}/root`;
  const usage = { processes: 0, memoryMb: 0, entries: 0 };
  for (const name of readdirSync(`${root}/proc`).filter((entry) => /^\d+$/.test(entry))) {
    const status = statusOf(`${root}/proc/${name}`);
    const figure = (key: string): number => Number(status.match(`\n${key}:\\s*(\\d+)`)?.[1] ?? 0);
    usage.processes += figure("Threads");
    usage.memoryMb += (figure("RssAnon") + figure("RssShmem") + figure("VmSwap")) / 1024;
  }
  for (const disk of DISKS) {
    const { files, ffree } = statfsSync(root + disk);
    usage.entries += files - ffree;
  }
  return usage;
}

function statusOf(folder: string): string {
  try {
    return readFileSync(`${folder}/status`, "latin1");
  } catch {
    // The process has just ended.
    return "";
  }
}
