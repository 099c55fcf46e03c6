export { type Case, Judge } from "./judge.ts";
export { unknownKeywords } from "./schema/keywords.ts";
