// The package's entry is errand.js. These are for the command, which serves it and other programs.
export { isInside } from "../paths.ts";
export type * as Wire from "./calls.ts";
export { readJsonLines } from "./lines.js";
export { outlineTask, type TaskOutline } from "./outline.ts";
export type * as Library from "./types/index.d.ts";
