export { type Case, Judge } from "./judge.ts";
