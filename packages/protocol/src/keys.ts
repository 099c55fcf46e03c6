import { digest } from "./stored/files.ts";

/** The id of the run that a key gives. */
export const idOf = (key: string): string => digest(key).slice(0, 12);
