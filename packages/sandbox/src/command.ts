import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join, resolve } from "node:path";

export interface Command {
  program: string;
  args: string[];
  /** What it must be able to read, besides the system's libraries. */
  needs: string[];
}

const ISOLATION =
  "--unshare-all --unshare-user --disable-userns --cap-drop ALL --die-with-parent --new-session --clearenv";
const SYSTEM = ["/usr", "/lib", "/lib64", "/etc/ld.so.cache", "/nix/store"];

/** Starts a child with nothing around it. */
export function bareCommand(memoryMb: number): Command {
  const build = process.env.ERRAND_BUILD;
  if (!build) throw new Error("ERRAND_BUILD does not name the folder of bundles. Start errand through bin/errand.js.");
  const [host, guest] = [resolve(build, "sandbox-host.mjs"), resolve(build, "sandbox-guest.js")];
  const addon = findAddon(build);
  const node = realpathSync(process.execPath);
  return {
    program: node,
    args: ["--no-node-snapshot", host, guest, addon, String(memoryMb)],
    needs: [node, resolve(node, "../../lib"), host, guest, addon],
  };
}

/** isolated-vm is one binary. Finding it out here means that the child needs no node_modules, in any layout. */
function findAddon(build: string): string {
  const { isolatedVm }: { isolatedVm: string } = JSON.parse(readFileSync(join(build, "origin.json"), "utf8"));
  const loader: { path(folder: string): string } = createRequire(isolatedVm)("node-gyp-build");
  return loader.path(dirname(isolatedVm));
}

/** The same command with no network, nothing to write and little to read. Throws where bubblewrap is absent. */
export function confined({ program, args, needs }: Command): Command {
  if (process.platform !== "linux") throw new Error("bubblewrap exists only on Linux");
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const bwrap = folders.map((folder) => resolve(folder, "bwrap")).find(existsSync);
  if (!bwrap) throw new Error("bwrap is not on PATH; install the bubblewrap package");
  const mounts = [...SYSTEM, ...needs].flatMap((path) => ["--ro-bind-try", path, path]);
  const root = ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev", "--remount-ro", "/"];
  return { program: bwrap, args: [...ISOLATION.split(" "), ...mounts, ...root, program, ...args], needs };
}
