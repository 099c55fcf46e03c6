import * as pathe from "pathe";
import { loadBuffer, TextDecoder, TextEncoder } from "./bytes.ts";
import { loadCheerio } from "./cheerio.ts";
import { console } from "./console.ts";
import { fs, promises } from "./fs.ts";
import { libraries, once, polyfills } from "./libraries.ts";
import { performance, process, queueMicrotask } from "./process.ts";
import { timerPromises, timers } from "./timers.ts";
import { urlModule } from "./url.ts";

const path = once(() => {
  const { default: _, ...functions } = pathe;
  return { ...functions, posix: functions };
});

function util(): object {
  const { format, formatWithOptions, inspect } = libraries.inspect();
  const { promisify } = libraries.util();
  const isDeepStrictEqual = (actual: unknown, expected: unknown): boolean => {
    try {
      Reflect.apply(libraries.assert().deepStrictEqual, undefined, [actual, expected]);
      return true;
    } catch {
      return false;
    }
  };
  return {
    ...libraries.util(),
    ...{ format, formatWithOptions, inspect, isDeepStrictEqual, TextDecoder, TextEncoder },
    promisify: (call: (...args: never[]) => unknown): unknown =>
      call === timers.setTimeout ? timerPromises.setTimeout : promisify(call),
  };
}

/** The modules that code can import, by their name without `node:`. */
export const builtins = new Map<string, () => unknown>([
  ["fs", () => fs],
  ["fs/promises", () => promises],
  ["path", path],
  ["path/posix", path],
  ["url", once(urlModule)],
  ["util", once(util)],
  ["assert", libraries.assert],
  ["assert/strict", () => libraries.assert().strict],
  ["buffer", once(() => ({ Buffer: loadBuffer(), atob, btoa }))],
  ["process", () => process],
  ["timers", () => timers],
  ["timers/promises", () => timerPromises],
  ["cheerio", loadCheerio],
]);

const ready = { console, process, fs, TextEncoder, TextDecoder, performance, queueMicrotask, ...timers };
const onDemand: typeof polyfills = [
  [["cheerio"], () => Object.assign(globalThis, { cheerio: loadCheerio() })],
  [["path"], () => Object.assign(globalThis, { path: path() })],
  [["Buffer"], () => Object.assign(globalThis, { Buffer: loadBuffer() })],
  ...polyfills,
];

export const GLOBALS = [...onDemand.flatMap(([names]) => names), ...Object.keys(ready)];

export function installGlobals(): void {
  Object.assign(globalThis, ready, { global: globalThis });
  for (const [names, install] of onDemand) {
    const pending = new Set(names);
    const get = (name: string): unknown => {
      // A polyfill looks for what it replaces, and must not find these accessors.
      for (const other of pending) Reflect.deleteProperty(globalThis, other);
      install();
      return Reflect.get(globalThis, name);
    };
    const set = (name: string, value: unknown): void => {
      pending.delete(name);
      Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
    };
    for (const name of names) {
      Object.defineProperty(globalThis, name, { configurable: true, get: () => get(name), set: (to) => set(name, to) });
    }
  }
}
