export { type Case, Judge, type Judgement } from "./judge.ts";
export { countFilled, outermost } from "./records/fields.ts";
export { type RecordFormat, recordFormatOf } from "./records/format.ts";
export { guideFor } from "./records/guide.ts";
export { workbookOf, writeRecords } from "./records/write.ts";
export { misspeltFields, unknownKeywords } from "./schema/keywords.ts";
export { isBlank } from "./values.ts";
