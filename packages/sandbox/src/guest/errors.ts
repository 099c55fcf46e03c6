import { GLOBALS } from "./builtins.ts";
import { format } from "./console.ts";
import { calls } from "./fs-sync.ts";

const FRAMES_MAX = 4;
const LINE_CHARS_MAX = 200;
/** Leaves room for the lines that say where the error happened. */
const MESSAGE_CHARS_MAX = 2_500;

export const STUCK = "The code awaits a promise that can never settle, so it would only have run into the time limit.";

export interface Script {
  /** Undefined for code that is not a file. */
  name: string | undefined;
  source: string;
  /** How much was put in front of the first line. */
  headChars: number;
  /** Where the import that was last begun stands in the source. */
  importOffset?: number;
}

/** The code that has been loaded, by the URL that it has in a stack trace. */
export const scripts = new Map<string, Script>();

/** Leaves only the code's own frames in a stack, for a script that catches an error and prints it. */
export function trimStacks(): void {
  // Deep enough to reach the code's own frames from inside a library.
  Error.stackTraceLimit = 50;
  Error.prepareStackTrace = (error, sites) => {
    const own = sites.filter((site) => scripts.has(site.getScriptNameOrSourceURL() ?? ""));
    return [Error.prototype.toString.call(error), ...own].join("\n    at ");
  };
}

/** Gives the parser's error an ordinary stack, which points into the file. */
export function syntaxError(error: unknown, url: string): unknown {
  if (!(error instanceof SyntaxError && "loc" in error)) return error;
  const { line, column } = error.loc as { line: number; column: number };
  const placed = new SyntaxError(error.message.replace(/ \(\d+:\d+\)$/, ""));
  placed.stack = `${placed}\n    at ${url}:${line}:${column + 1}`;
  return placed;
}

export function describe(thrown: unknown): string {
  try {
    if (!(thrown instanceof Error)) return explain(`Uncaught ${format(thrown)}`, "");
    const cause = thrown.cause === undefined ? "" : ` (cause: ${format(thrown.cause).split("\n", 1)})`;
    return explain(`${thrown.name}: ${thrown.message}${cause}`, String(thrown.stack));
  } catch {
    return "The code threw a value that cannot be shown.";
  }
}

/** An error's message, a hint on mending it, and the lines of the script that led to it. */
export function explain(message: string, stack: string): string {
  const frames = stack.matchAll(/^ +at (?:.*\(|async )?(file:\/\/\S+?):(\d+):(\d+)\)?$/gm);
  const places = Array.from(frames, ([, url = "", line, column]) => place(url, Number(line), Number(column)));
  const shown = [...new Set(places)].filter(Boolean).slice(0, FRAMES_MAX);
  const said = message.length > MESSAGE_CHARS_MAX ? `${message.slice(0, MESSAGE_CHARS_MAX)}…` : message;
  return [said + hint(message), ...shown].join("\n");
}

function hint(message: string): string {
  if (/^ReferenceError: \S+ is not defined/.test(message)) {
    return `. There is no network or DOM here. Besides JavaScript's own, the globals are: require, ${GLOBALS.join(", ")}.`;
  }
  if (/^TypeError: fs\.[\w.]+ is not a function/.test(message)) {
    return `. fs has existsSync, and in Sync, callback and promise forms: ${Object.keys(calls).join(", ")}.`;
  }
  return message.includes("Array buffer allocation failed") ? ". It would pass the memory limit." : "";
}

function place(url: string, line: number, column: number): string | undefined {
  const script = scripts.get(url);
  if (!script) return undefined;
  const { name, source, headChars, importOffset } = script;
  const isImport = line === 1 && column <= headChars;
  const number = isImport ? source.slice(0, importOffset ?? 0).split("\n").length : line;
  const text = source.split(/\r\n|[\n\r\u2028\u2029]/, number)[number - 1] ?? "";
  const at = line === 1 ? column - headChars : column;
  const from = text.length > LINE_CHARS_MAX ? Math.max(0, at - LINE_CHARS_MAX / 2) : 0;
  return `    at line ${number}${name ? ` of ${name}` : ""}: ${text.slice(from, from + LINE_CHARS_MAX).trim()}`;
}
