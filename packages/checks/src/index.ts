export { type Case, Judge, type Judgement } from "./judge.ts";
export { countFilled, isBlank, outermost } from "./records/fields.ts";
export { guideFor } from "./records/guide.ts";
export { unknownKeywords } from "./schema/keywords.ts";
