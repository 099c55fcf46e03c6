export { hasPictures, pictureOf } from "./images.ts";
export { renderPage } from "./pages.ts";
export type { Picture } from "./picture.ts";
export { readDocument } from "./read.ts";
export { UnreadableFile } from "./unreadable.ts";
export { type Cell, readWorkbook, type Sheet } from "./workbook.ts";
