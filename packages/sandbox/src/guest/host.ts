import type { Services } from "../host/services.ts";

const call: (name: string, ...args: unknown[]) => unknown = Reflect.get(globalThis, "ask");
Reflect.deleteProperty(globalThis, "ask");

/** The only way out of the isolate. It is taken off the global object before any other code runs. */
export function ask<Name extends keyof Services>(
  name: Name,
  ...args: Parameters<Services[Name]>
): ReturnType<Services[Name]> {
  try {
    return call(name, ...args) as ReturnType<Services[Name]>;
  } catch (error) {
    // The original error's stack would show the host's paths.
    throw new TypeError((error as Error).message);
  }
}
