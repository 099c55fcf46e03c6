import { execFileSync, spawnSync } from "node:child_process";
import { localFiles } from "@errand/protocol";
import { expect, onTestFinished, vi } from "vitest";

export const hasBubblewrap =
  spawnSync("bwrap", "--unshare-all --unshare-user --disable-userns --ro-bind / / --proc /proc true".split(" "))
    .status === 0;

export const eventually = (read) => expect.poll(read, { timeout: 60_000 });

export function stopTheClock() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
}

/** Files that note which of them were fetched. */
export function workspace(texts = {}) {
  const files = localFiles(Object.entries(texts));
  const fetched = [];
  const noting = (get) => (path) => fetched.push(path) && get(path);
  return { ...files, fetched, read: noting(files.read), bytes: noting(files.bytes) };
}

/** Files whose one text is handed over only once the code has asked for it, which shows that the code is running. */
export function tripwire() {
  const { promise, resolve } = Promise.withResolvers();
  const read = async () => {
    resolve();
    return "";
  };
  return { tripped: promise, files: { ...localFiles([["wire", ""]]), read, bytes: read } };
}

export function processes() {
  const lines = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" })
    .trim()
    .split("\n");
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map(([pid, parent, , ...args]) => ({ pid: Number(pid), parent: Number(parent), args }));
}

/** The sandbox's processes under an owner, bubblewrap's included. */
export function descendants(owner, all = processes()) {
  return all
    .filter(({ parent, args }) => parent === owner && args.includes("--no-node-snapshot"))
    .flatMap((child) => [child, ...descendants(child.pid, all)]);
}
