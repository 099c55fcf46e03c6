import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, resolve } from "node:path";
import { builtFile } from "@errand/protocol";
import { RUN_PARSERS } from "./messages.ts";

export interface Command {
  program: string;
  args: string[];
  /** The paths that the program must be able to read, besides the system's libraries. */
  needs: string[];
  /** A seccomp filter, which bubblewrap reads from descriptor 4. */
  filter?: Buffer;
}

export const ISOLATION =
  "--unshare-all --unshare-user --disable-userns --cap-drop ALL --die-with-parent --new-session --clearenv";
export const SYSTEM = ["/usr", "/lib", "/lib64", "/etc/ld.so.cache", "/nix/store"];

/**
 * A script's isolate is new, and usually ends before V8's optimising compilers have repaid their work. These flags make
 * those compilers wait for longer than a small page takes.
 */
const SHORT_JOBS = ["--invocation-count-for-maglev=20000", "--invocation-count-for-turbofan=60000"];

export function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, name)).filter(existsSync);
}

export function findBubblewrap(): string {
  if (process.platform !== "linux") throw new Error("bubblewrap exists only on Linux");
  const [bwrap] = onPath("bwrap");
  if (!bwrap) throw new Error("bwrap is not on PATH; install the bubblewrap package");
  return bwrap;
}

export const readOnly = (paths: string[]): string[] => paths.flatMap((path) => ["--ro-bind-try", path, path]);

/** The command that starts a child without bubblewrap. The child runs scripts, unless it is given `parsers`. */
export function bareCommand(memoryMb: number, parsers?: string): Command {
  const [host, guest] = [builtFile("sandbox-host.mjs"), builtFile(parsers ?? "sandbox-guest.js")];
  const addon = findAddon();
  const node = realpathSync(process.execPath);
  return {
    program: node,
    args: [
      "--no-node-snapshot",
      ...(parsers ? [host, RUN_PARSERS] : [...SHORT_JOBS, host]),
      guest,
      addon,
      String(memoryMb),
    ],
    needs: [node, resolve(node, "../../lib"), host, guest, addon],
  };
}

/** The path of isolated-vm's binary. The owner finds it, so that the child needs no node_modules. */
function findAddon(): string {
  const { isolatedVm }: { isolatedVm: string } = JSON.parse(readFileSync(builtFile("origin.json"), "utf8"));
  const loader: { path(folder: string): string } = createRequire(isolatedVm)("node-gyp-build");
  return loader.path(dirname(isolatedVm));
}

/** The same command with no network, nothing to write and little to read. Throws where bubblewrap is absent. */
export function confined({ program, args, needs }: Command): Command {
  const bwrap = findBubblewrap();
  const mounts = readOnly([...SYSTEM, ...needs]);
  const root = ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev", "--remount-ro", "/"];
  return { program: bwrap, args: [...ISOLATION.split(" "), ...mounts, ...root, program, ...args], needs };
}
