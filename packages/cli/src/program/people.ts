import type { Add } from "./adding.ts";

export function addPeople(_add: Add): void {}
