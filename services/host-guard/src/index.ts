export type { Operator } from "./commands.ts";
export { checkBranch } from "./core/branch-point.ts";
export type { HostConfig } from "./planning/host-config.ts";
export { planRun, repinModels } from "./planning/plan.ts";
export { findPolicy } from "./planning/policies.ts";
export { checkSources } from "./planning/sources.ts";
