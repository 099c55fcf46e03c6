import { calls, existsSync } from "./fs-sync.ts";

type Call = (...args: unknown[]) => unknown;

const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4 };

function each(suffix: string, adapt: (call: Call) => Call): Record<string, Call> {
  return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name + suffix, adapt(call as Call)]));
}

function promising(call: Call): (...args: unknown[]) => Promise<unknown> {
  return async (...args) => call(...args);
}

function callingBack(call: Call): Call {
  return (...args) => {
    const callback = args.pop();
    if (typeof callback !== "function") {
      throw new TypeError("The last argument must be a callback. Use the Sync form, or fs.promises.");
    }
    promising(call)(...args).then(
      (value) => callback(null, value),
      (error) => callback(error),
    );
  };
}

export const promises = { ...each("", promising), constants };
export const fs = { ...each("Sync", (call) => call), existsSync, ...each("", callingBack), promises, constants };
