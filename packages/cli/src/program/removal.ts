import type { Add } from "./adding.ts";

export function addRemoval(_add: Add): void {}
