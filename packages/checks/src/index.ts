export { type Case, Judge } from "./judge.ts";
export { guideFor } from "./records/guide.ts";
export { unknownKeywords } from "./schema/keywords.ts";
