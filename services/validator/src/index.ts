export { databaseUrl } from "./store/databases.ts";
export { reviewStore } from "./store/review.ts";
export { storeProblems } from "./store/store.ts";

/** Loaded on demand. The command needs the exports above before a run, but none of the service's own code. */
export const validator: typeof import("./service.ts").validator = (options) => async (context) =>
  (await import("./service.ts")).validator(options)(context);
