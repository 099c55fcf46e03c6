import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, mkdirSync, openSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { constants as system } from "node:os";
import { join } from "node:path";
import { MEMORY_MB, OPEN_FILES_MAX, OUTPUT_CHARS_MAX, PROCESSES_MAX } from "../limits.ts";
import { type ProgramJob, SUPPORT, WORKSPACE } from "../messages.ts";
import { die, receive, send } from "./channel.ts";
import { Folder } from "./folder.ts";

/** The kernel's limits lie just past the limits that the owner watches for, and apply if the owner is slow. */
const CEILINGS = [
  `--nproc=${PROCESSES_MAX + 16}`,
  `--data=${4 * MEMORY_MB * 2 ** 20}`,
  `--nofile=${OPEN_FILES_MAX}`,
  "--core=0",
];

/** Runs one Python or bash job. This process shares the program's sandbox, so the owner trusts nothing that it says. */
export async function runProgram(): Promise<never> {
  // So that a script's `pkill node` misses this process.
  process.title = "errand";
  process.on("uncaughtException", (error) => die(error.message));
  prepareSystem();
  send("ready");
  const job: ProgramJob = JSON.parse(receive());
  const folder = new Folder();
  for (const path of job.folders ?? []) mkdirSync(join(WORKSPACE, path), { recursive: true });
  folder.fetch(job.files);
  if (job.path !== undefined) folder.addScript(job.path, job.code);
  const status = await execute(job);
  const dropped = job.keep ? folder.sendChanges() : [];
  send("value", JSON.stringify({ status, dropped }));
  send("done", "retire");
  return die();
}

function prepareSystem(): void {
  // If the machine runs out of memory, the kernel ends these processes first.
  writeFileSync("/proc/self/oom_score_adj", "1000");
  // The caches in a mounted node_modules are links to this folder.
  mkdirSync("/tmp/.cache");
  writeFileSync(`${SUPPORT}/hosts`, "127.0.0.1 localhost sandbox\n::1 localhost\n");
  writeFileSync(`${SUPPORT}/passwd`, `errand:x:${process.getuid?.()}:${process.getgid?.()}::/tmp:/bin/bash\n`);
}

function commandLine({ language, code, path }: ProgramJob): string[] {
  const interpreter = language === "python" ? "python3" : "bash";
  if (path !== undefined) return [interpreter, join(WORKSPACE, path)];
  // From stdin, so that no file or argument shows a hidden command to the code that it tests.
  if (language === "bash") return [interpreter, "-c", 'eval "$(cat)" </dev/null'];
  // From a file, so that a traceback shows its lines.
  writeFileSync(`${SUPPORT}/script.py`, code);
  return [interpreter, `${SUPPORT}/script.py`];
}

/** @returns the exit status, as a shell gives it */
async function execute(job: ProgramJob): Promise<number> {
  const { writer, drained } = openOutput();
  const readsCode = job.language === "bash" && job.path === undefined;
  const program = spawn("prlimit", [...CEILINGS, "nice", ...commandLine(job)], {
    cwd: join(WORKSPACE, job.cwd ?? ""),
    env: job.language === "python" ? { ...process.env, PYTHONPATH: WORKSPACE } : process.env,
    detached: true,
    stdio: [readsCode ? "pipe" : "ignore", writer, writer],
  });
  closeSync(writer);
  program.stdin?.on("error", () => {}).end(job.code.replace(/^\uFEFF/, ""));
  const [code, signal] = (await once(program, "exit")) as [number | null, NodeJS.Signals];
  endOthers();
  await drained;
  return code ?? 128 + system.signals[signal];
}

/** Makes a real pipe. Node's own pipes are sockets, which `> /dev/stderr` cannot open. */
function openOutput(): { writer: number; drained: Promise<unknown> } {
  const path = `${SUPPORT}/output`;
  execFileSync("mkfifo", [path]);
  const reader = new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  let room = OUTPUT_CHARS_MAX;
  reader.setEncoding("utf8").on("data", (text: string) => {
    if (room < 0) return;
    send("print", text.slice(0, room));
    room -= text.length;
    if (room < 0)
      send("print", `\n[Output was cut at the limit of ${OUTPUT_CHARS_MAX.toLocaleString("en-US")} characters.]\n`);
  });
  return { writer: openSync(path, "w"), drained: once(reader, "close") };
}

/**
 * Ends what the program left running. In a PID namespace, -1 means every process but the namespace's first and the
 * caller.
 */
function endOthers(): void {
  if (process.ppid !== 1 || process.pid !== 2) die("this is not a sandbox of its own");
  try {
    process.kill(-1, "SIGKILL");
  } catch {
    // No process was left.
  }
}
