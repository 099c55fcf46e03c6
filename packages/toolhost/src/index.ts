export { bundleModule } from "./bundle.ts";
export { namedSecrets } from "./secrets.ts";
export type { CallContext, Review, ReviewContext, ToolConfig, ToolOutcome } from "./source.ts";
export { Toolbox } from "./toolbox.ts";
