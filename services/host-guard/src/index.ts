export type { Operator } from "./commands.ts";
export { checkBranch } from "./core/branch-point.ts";
export type { HostConfig } from "./planning/host-config.ts";
export { planRun, repinModels } from "./planning/plan.ts";
export { findPolicy } from "./planning/policies.ts";
export { checkSources } from "./planning/sources.ts";

/** Loaded on demand. The command needs the exports above before a run, but none of the service's own code. */
export const hostGuard: typeof import("./service.ts").hostGuard = (options) => async (context) =>
  (await import("./service.ts")).hostGuard(options)(context);
