import { parentPort } from "node:worker_threads";
import { messageOf } from "@errand/protocol";
import { compare } from "./checks/equals.ts";
import { examine, reread } from "./examine.ts";
import { review } from "./review.ts";

const jobs = { examine, reread, compare, review };
export type Jobs = typeof jobs;

// The library behind `format: hostname` logs each name that it refuses, and stdout may be reserved for JSON.
console.log = () => {};

parentPort?.postMessage("ready");
parentPort?.on("message", async ({ name, job }: { name: keyof Jobs; job: never }) => {
  try {
    parentPort?.postMessage({ value: await jobs[name](job) });
  } catch (error) {
    parentPort?.postMessage({ error: messageOf(error) });
  }
});
