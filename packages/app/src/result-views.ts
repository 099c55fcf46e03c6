// What can be read of a run's result besides the output itself, under the names of `errand result`'s flags.
import type { Judge } from "@errand/checks";
import { readSources } from "./result.ts";
import { readDisagreements, readPartial } from "./rows.ts";
import type { RunHandle } from "./run.ts";

export const RESULT_VIEWS = {
  sources: readSources,
  diff: async (run: RunHandle): Promise<string> => (await import("./difference.ts")).readDifference(run),
  partial: async (run: RunHandle, judge: Judge): Promise<Record<string, unknown>[]> =>
    JSON.parse((await readPartial(run, judge)).records),
  disagreements: readDisagreements,
};
export type ResultView = keyof typeof RESULT_VIEWS;
