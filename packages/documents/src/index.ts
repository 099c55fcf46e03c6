export { renderPage } from "./pages.ts";
export { UnreadableFile } from "./unreadable.ts";
export { type Cell, readWorkbook, type Sheet } from "./workbook.ts";
