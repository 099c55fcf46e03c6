// Fetches the files that the jobs in jobs.ts work on.
import {
  comparedFields,
  type Files,
  isForAudit,
  type Output,
  type Rows,
  type RowsExamination,
  rowGroundedFields,
} from "@errand/protocol";
import pMap from "p-map";
import { readInput } from "../inputs.ts";
import type { TextFile } from "../records/format.ts";
import type { RoundsJob, TableJob } from "./jobs.ts";

const READS_AT_ONCE = 32;

export type RowsCase = RowsExamination & { output: Output; inputs: Files };

/** @param paths the rows' files whose answers are to be checked */
export async function readTableJob(output: Output, plan: Rows, inputs: Files, paths: string[]): Promise<TableJob> {
  const needed = rowGroundedFields(output.checks).length > 0 ? paths : [];
  const read = async (path: string): Promise<[string, TextFile]> => [path, await readInput(inputs, path)];
  const files = new Map(await pMap(needed, read, { concurrency: READS_AT_ONCE }));
  return { output, plan, files, table: await inputs.blobs.get(plan.table) };
}

/** @param plansNext whether the job plans the next round, for which it may compare all the files */
export async function readRoundsJob(
  { output, inputs, progress, ...rest }: RowsCase,
  plansNext: boolean,
): Promise<RoundsJob> {
  const { checked, round } = progress;
  const { blobs } = inputs;
  const isComparing =
    plansNext &&
    rest.hasCheapModel &&
    comparedFields(output.checks).length > 0 &&
    !(round && isForAudit(round.purpose));
  const paths = isComparing ? [...inputs.refs.keys()] : (round?.chunks.flatMap(({ file }) => file ?? []) ?? []);
  return {
    ...rest,
    ...(await readTableJob(output, rest.plan, inputs, paths)),
    checked: await pMap(checked, (ref) => blobs.get(ref), { concurrency: READS_AT_ONCE }),
    round: round && {
      ...round,
      results: await pMap(
        round.results,
        async (result) =>
          result && "file" in result ? { given: await blobs.get(result.file) } : (result ?? undefined),
        { concurrency: READS_AT_ONCE },
      ),
    },
  };
}
