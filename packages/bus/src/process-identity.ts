import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { digest } from "@errand/protocol";
import { z } from "zod";

/** Processes with the same `namespace` see the same process ids. */
export const ProcessIdentity = z.object({ namespace: z.string(), pid: z.int().positive() });
export type ProcessIdentity = z.infer<typeof ProcessIdentity>;

let own: ProcessIdentity | undefined;

/** Undefined where the system does not say which namespace this process is in. */
export function thisProcess(): ProcessIdentity | undefined {
  try {
    own ??= { namespace: digest(`${hostname()} ${pidNamespace()}`).slice(0, 16), pid: process.pid };
    return own;
  } catch {
    return undefined;
  }
}

/** Containers can share a host's name and still number their processes apart. */
const pidNamespace = (): string =>
  process.platform === "linux"
    ? `${readFileSync("/proc/sys/kernel/random/boot_id", "utf8")} ${readlinkSync("/proc/self/ns/pid")}`
    : "";

/** Asks the operating system, which knows only of the processes in this process's namespace. */
export function stateOfProcess(other: ProcessIdentity | undefined): "running" | "ended" | "unknown" {
  if (!other || other.namespace !== thisProcess()?.namespace) return "unknown";
  try {
    process.kill(other.pid, 0);
    return "running";
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH" ? "ended" : "running";
  }
}

/** The CPU time that a process has used, in the system's ticks. Only Linux tells, and only within this namespace. */
export function cpuTicksOf(other: ProcessIdentity | undefined): number | undefined {
  if (!other || stateOfProcess(other) !== "running") return undefined;
  try {
    const fields = readFileSync(`/proc/${other.pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
    const [user, system] = fields.slice(11, 13);
    return Number(user) + Number(system);
  } catch {
    return undefined;
  }
}
