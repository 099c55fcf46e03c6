export { databaseUrl } from "./store/databases.ts";
export { reviewStore } from "./store/review.ts";
