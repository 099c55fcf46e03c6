import { candidateQueue, joinQueue, type Service } from "@errand/bus";
import { Judge } from "@errand/checks";
import { Sandbox } from "@errand/sandbox";
import type { Databases } from "./store/databases.ts";
import { validate } from "./validate.ts";

const CANDIDATES_AT_ONCE = 8;

/** Judges candidates. It alone accepts output, and only after saving it and reading it back. */
export const validator =
  (databases: Databases): Service =>
  async ({ bus, log, draining }) => {
    const sandbox = new Sandbox({ lazy: true });
    const judge = new Judge(sandbox);
    const options = { slots: () => CANDIDATES_AT_ONCE, signal: draining, log };
    const { done } = await joinQueue(bus, candidateQueue, options, async (item) => {
      const verdict = await validate({ bus, judge, sandbox, databases }, item);
      if (verdict) log.info({ ...item, verdict: verdict.kind }, "judged");
    });
    return { done: done.finally(() => Promise.all([judge.close(), sandbox.close()])) };
  };
