export { inChunks } from "./chunks.ts";
export { fold, parseTable, type Row, sheetHeaderIndex } from "./delimited.ts";
export { isTableFile, readTableFile, type TableFile } from "./file.ts";
export { unusedName } from "./table.ts";
export { Unreadable } from "./unreadable.ts";
