import type { Add } from "./adding.ts";

export function addConsole(_add: Add): void {}
