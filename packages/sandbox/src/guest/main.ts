import type { CellJob, SandboxJob } from "../messages.ts";
import { installGlobals } from "./builtins.ts";
import { console } from "./console.ts";
import { describe, explain, STUCK, trimStacks } from "./errors.ts";
import { finish } from "./finish.ts";
import { start } from "./modules.ts";
import { hasPrinted } from "./output.ts";
import { exit, process } from "./process.ts";
import { search } from "./search.ts";
import { driveSession } from "./session.ts";
import { Timer, turn } from "./timers.ts";
import { tree } from "./tree.ts";

let isSession = false;

/** What to do once no timer is left. */
let whenIdle = (): void => finish({ error: STUCK });

async function perform(job: Exclude<SandboxJob, CellJob>): Promise<void> {
  if (job.kind === "search") return finish({ value: JSON.stringify(search(job)) });
  if (job.kind === "call") return call(job);
  tree.mount(job.files, job.kind === "run" ? job.mounts : []);
  for (const folder of job.folders ?? []) tree.makeFolder(folder);
  const value = await start(job.code, job.path, true).result;
  whenIdle = () => {
    if (!hasPrinted() && value !== undefined && value !== process && !(value instanceof Timer)) console.log(value);
    exit();
  };
}

async function call({ code, path, argument }: Extract<SandboxJob, { kind: "call" }>): Promise<void> {
  process.exit = () => {
    throw new Error(`${path} called process.exit. Return a value instead.`);
  };
  const module = start(code, path, false);
  await module.result;
  const exported = module.namespace.default;
  const check = typeof exported === "function" ? exported : Object(exported).default;
  if (typeof check !== "function") throw new TypeError(`${path} must export a function as its default.`);
  finish({ value: JSON.stringify(await check(argument)) });
}

function fail(thrown: unknown): void {
  finish({ error: describe(thrown) });
}

/** The host's handle on this isolate. */
function guest(command: "start" | "turn" | "fail", text: string, stack?: string): number | undefined {
  const job: SandboxJob | undefined = command === "start" ? JSON.parse(text) : undefined;
  isSession ||= job?.kind === "cell";
  if (isSession) return driveSession(command, text, stack);
  try {
    if (job && job.kind !== "cell") perform(job).catch(fail);
    else if (command === "fail") finish({ error: explain(text, stack ?? "") });
    else {
      const waitMs = turn();
      if (waitMs === undefined) whenIdle();
      return waitMs;
    }
  } catch (thrown) {
    fail(thrown);
  }
  return undefined;
}

trimStacks();
installGlobals();
Object.assign(globalThis, { guest });
