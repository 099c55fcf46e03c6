export { fold, headerIndex, parseTable, type Row } from "./delimited.ts";
export { isTableFile, readTable, type Table, tableOfCells, unusedName } from "./table.ts";
export { Unreadable } from "./unreadable.ts";
