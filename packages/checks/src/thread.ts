import { serveCalls } from "@errand/threads";
import { compare } from "./checks/equals.ts";
import { examine, reread } from "./examine.ts";
import { review } from "./review.ts";

const jobs = { examine, reread, compare, review };
export type Jobs = typeof jobs;

// The library behind `format: hostname` logs each name that it refuses, and stdout may be reserved for JSON.
console.log = () => {};

serveCalls(({ name, job }: { name: keyof Jobs; job: never }) => jobs[name](job));
