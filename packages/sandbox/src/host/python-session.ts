import { mkdirSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { OUTPUT_CHARS_MAX } from "../limits.ts";
import { type CellJob, SUPPORT, WORKSPACE } from "../messages.ts";
import { die, receive, send } from "./channel.ts";
import { Folder } from "./folder.ts";
import { Output, signalOthers, spawnLimited } from "./process.ts";
import { PYTHON_KERNEL } from "./python-kernel.ts";

/** Runs a Python session. Whenever the owner has the turn, the session's processes stand still. */
export async function servePython(first: CellJob): Promise<never> {
  const [folder, output] = [new Folder(), new Output()];
  writeFileSync(`${SUPPORT}/kernel.py`, PYTHON_KERNEL);
  const python = spawnLimited(["python3", `${SUPPORT}/kernel.py`], {
    cwd: WORKSPACE,
    env: { ...process.env, PYTHONPATH: WORKSPACE },
    stdio: ["ignore", output.writer, output.writer, "pipe"],
  });
  python.on("exit", (code, signal) => {
    output.flush();
    die(`Python ended with ${signal ?? `status ${code}`}`);
  });
  const kernel = (python.stdio[3] as Socket).on("error", () => {});
  const replies = createInterface(kernel)[Symbol.asyncIterator]();

  for (let job = first; ; job = JSON.parse(receive())) {
    folder.update(job.files, job.gone);
    for (const path of job.folders) mkdirSync(join(WORKSPACE, path), { recursive: true });
    output.room = OUTPUT_CHARS_MAX;
    signalOthers("SIGCONT");
    kernel.write(`${JSON.stringify({ code: job.code, answers: job.answers })}\n`);
    const reply = await replies.next();
    if (reply.done) return new Promise(() => {});
    signalOthers("SIGSTOP");
    output.flush();
    const { error, ...pause } = JSON.parse(reply.value);
    if (error) send("error", error);
    const dropped = folder.sendChanges();
    if (dropped) send("value", JSON.stringify({ ...pause, dropped }));
    send("done");
  }
}
