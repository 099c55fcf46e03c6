import { once } from "node:events";
import { closeSync, mkdirSync, writeFileSync } from "node:fs";
import { constants as system } from "node:os";
import { join } from "node:path";
import { type CellJob, type ProgramJob, SUPPORT, WORKSPACE } from "../messages.ts";
import { die, receive, send } from "./channel.ts";
import { Folder } from "./folder.ts";
import { Output, signalOthers, spawnLimited } from "./process.ts";
import { servePython } from "./python-session.ts";

/** Runs one Python or bash job. This process shares the program's sandbox, so the owner trusts nothing that it says. */
export async function runProgram(): Promise<never> {
  // So that a script's `pkill node` misses this process.
  process.title = "errand";
  process.on("uncaughtException", (error) => die(error.message));
  prepareSystem();
  send("ready");
  const job: ProgramJob | CellJob = JSON.parse(receive());
  if (job.kind === "cell") return servePython(job);
  const folder = new Folder();
  for (const path of job.folders ?? []) mkdirSync(join(WORKSPACE, path), { recursive: true });
  folder.fetch(job.files);
  if (job.path !== undefined) folder.addScript(job.path, job.code);
  const status = await execute(job);
  const dropped = (job.keep && folder.sendChanges()) || [];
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
  const { writer, drained } = new Output();
  const readsCode = job.language === "bash" && job.path === undefined;
  const program = spawnLimited(commandLine(job), {
    cwd: join(WORKSPACE, job.cwd ?? ""),
    env: job.language === "python" ? { ...process.env, PYTHONPATH: WORKSPACE } : process.env,
    stdio: [readsCode ? "pipe" : "ignore", writer, writer],
  });
  closeSync(writer);
  program.stdin?.on("error", () => {}).end(job.code.replace(/^\uFEFF/, ""));
  const [code, signal] = (await once(program, "exit")) as [number | null, NodeJS.Signals];
  signalOthers("SIGKILL");
  await drained;
  return code ?? 128 + system.signals[signal];
}
