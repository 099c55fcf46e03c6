export { fold, headerIndex, parseTable, type Row } from "./delimited.ts";
export { isTableFile, readTableFile, type TableFile } from "./file.ts";
export { unusedName } from "./table.ts";
export { Unreadable } from "./unreadable.ts";
