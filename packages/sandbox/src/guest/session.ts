// Runs the cells of a session in one isolate.
import { ERROR_CHARS_MAX } from "../limits.ts";
import type { CallAnswer, CellJob } from "../messages.ts";
import { console } from "./console.ts";
import { describe, explain, STUCK } from "./errors.ts";
import { ask } from "./host.ts";
import { startCell } from "./modules.ts";
import { flush, hasPrinted, resetOutput } from "./output.ts";
import { process } from "./process.ts";
import { clearTimers, Timer, turn } from "./timers.ts";
import { tree } from "./tree.ts";

interface Call {
  name: string;
  argument: unknown;
  settle(answer: CallAnswer): void;
}

/** How far the running cell has come. `calls` are those that it waits for. */
interface Cell {
  calls: Call[];
  result?: { value: unknown };
  /** The cell is over, whatever it still waits for. */
  ending?: { error: string | undefined };
}

let cell: Cell = { calls: [] };

function call(name: string, argument: unknown): Promise<unknown> {
  // Made now, so that its stack shows the line of the call.
  const failure = new Error();
  return new Promise((resolve, reject) => {
    const settle = ({ value, error }: CallAnswer): void => {
      if (error === undefined) resolve(value);
      else reject(Object.assign(failure, { message: error }));
    };
    cell.calls.push({ name, argument: JSON.parse(JSON.stringify(argument ?? null)), settle });
  });
}

const llm = (prompt: unknown, options?: object): Promise<unknown> =>
  Array.isArray(prompt)
    ? Promise.all(prompt.map((one) => llm(one, options)))
    : call("llm", { ...(typeof options === "object" && options), prompt });

const delegate = (task: unknown): Promise<unknown> =>
  Array.isArray(task) ? Promise.all(task.map(delegate)) : call("delegate", typeof task === "string" ? { task } : task);

/** A session that is rebuilt must draw the same numbers. This is Park and Miller's generator. */
function seededRandom(): () => number {
  const modulus = 2 ** 31 - 1;
  let state = 123_456_789;
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}

function openSession(job: CellJob): void {
  Object.assign(globalThis, { llm, delegate });
  Math.random = seededRandom();
  process.exit = (code) => {
    cell.ending ??= { error: code ? `The script exited with code ${code}.` : undefined };
    throw new Error("process.exit() was called.");
  };
  take(job);
}

function take({ code, answers = [], files, gone, folders, mounts }: CellJob): void {
  tree.update(files, gone, mounts);
  for (const folder of folders) tree.makeFolder(folder);
  if (code === undefined) {
    for (const [index, { settle }] of cell.calls.splice(0).entries()) settle(answers[index] ?? {});
    return;
  }
  resetOutput();
  const own: Cell = { calls: [] };
  cell = own;
  Promise.resolve(startCell(code).result).then(
    (value) => {
      own.result = { value };
    },
    (thrown) => {
      own.ending ??= { error: describe(thrown) };
    },
  );
}

/** One turn of the event loop. The calls that the code has made go out together, once it can do nothing else at once. */
function advance(): number {
  if (!cell.ending && cell.calls.length === 0) {
    const waitMs = turn();
    if (waitMs !== undefined) return waitMs;
    const { value } = cell.result ?? {};
    if (!hasPrinted() && value !== undefined && !(value instanceof Timer)) console.log(value);
    cell.ending = { error: cell.result ? undefined : STUCK };
  }
  if (cell.ending) clearTimers();
  flush();
  const value = JSON.stringify({ calls: cell.ending ? [] : cell.calls });
  const error = cell.ending?.error?.slice(0, ERROR_CHARS_MAX + 1);
  take(JSON.parse(ask("pause", { changes: tree.changes(), value, error })));
  return 0;
}

/** The host's handle on a session. An error ends the cell, and not the session. */
export function driveSession(command: "start" | "turn" | "fail", text: string, stack = ""): number {
  try {
    if (command === "turn") return advance();
    if (command === "start") openSession(JSON.parse(text));
    else cell.ending ??= { error: explain(text, stack) };
  } catch (thrown) {
    cell.ending ??= { error: describe(thrown) };
  }
  return 0;
}
