export type { CallContext, Outcome, Review, ReviewContext, Site } from "./source.ts";
export { Toolbox } from "./toolbox.ts";
