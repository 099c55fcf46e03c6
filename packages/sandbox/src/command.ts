import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, resolve } from "node:path";

export interface Command {
  program: string;
  args: string[];
  /** What it must be able to read, besides the system's libraries. */
  needs: string[];
  /** What it reads from descriptor 4. */
  filter?: Buffer;
}

export const ISOLATION =
  "--unshare-all --unshare-user --disable-userns --cap-drop ALL --die-with-parent --new-session --clearenv";
export const SYSTEM = ["/usr", "/lib", "/lib64", "/etc/ld.so.cache", "/nix/store"];

export function built(name: string): string {
  const build = process.env.ERRAND_BUILD;
  if (!build) throw new Error("ERRAND_BUILD does not name the folder of bundles. Start errand through bin/errand.js.");
  return resolve(build, name);
}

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

/** Starts a child with nothing around it. */
export function bareCommand(memoryMb: number): Command {
  const [host, guest] = [built("sandbox-host.mjs"), built("sandbox-guest.js")];
  const addon = findAddon();
  const node = realpathSync(process.execPath);
  return {
    program: node,
    args: ["--no-node-snapshot", host, guest, addon, String(memoryMb)],
    needs: [node, resolve(node, "../../lib"), host, guest, addon],
  };
}

/** isolated-vm is one binary. Finding it out here means that the child needs no node_modules, in any layout. */
function findAddon(): string {
  const { isolatedVm }: { isolatedVm: string } = JSON.parse(readFileSync(built("origin.json"), "utf8"));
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
