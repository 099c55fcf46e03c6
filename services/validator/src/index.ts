export { databaseUrl } from "./databases.ts";
export { storeProblems } from "./store.ts";
export { reviewStore } from "./store-review.ts";

/** The command needs the above before a run, and none of the service's own code. */
export const validator: typeof import("./service.ts").validator = (options) => async (context) =>
  (await import("./service.ts")).validator(options)(context);
