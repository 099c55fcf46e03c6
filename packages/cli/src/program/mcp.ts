import type { Add } from "./adding.ts";

export function addMcp(_add: Add): void {}
