export type { Operator } from "./commands.ts";
export { bundleModule } from "./modules.ts";
export { planRun } from "./plan.ts";
export { findPolicy } from "./policies.ts";
export type { Site } from "./site.ts";
export { checkSources } from "./sources.ts";
export { namedSecrets } from "./tools/secrets.ts";

/** The command needs the above before a run, and none of the service's own code. */
export const hostGuard: typeof import("./service.ts").hostGuard = (options) => async (context) =>
  (await import("./service.ts")).hostGuard(options)(context);
