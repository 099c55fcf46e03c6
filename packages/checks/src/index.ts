export { type Case, Judge, type Judgement } from "./judge.ts";
export { guideFor } from "./records/guide.ts";
export { unknownKeywords } from "./schema/keywords.ts";
