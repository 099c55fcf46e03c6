import type { PageLayout } from "@errand/protocol";
import { serveCalls } from "@errand/threads";
import { compare } from "./checks/equals.ts";
import { examine, reread, sources } from "./examine.ts";
import { type PackedFile, unpack } from "./inputs.ts";
import type { RecordFile } from "./records/format.ts";
import { review } from "./review.ts";
import type { RoundsJob, TableJob } from "./rows/jobs.ts";
import type { Page } from "./sourcing/drift.ts";

const drift = (): Promise<typeof import("./sourcing/drift.ts")> => import("./sourcing/drift.ts");
const rows = (): Promise<typeof import("./rows/jobs.ts")> => import("./rows/jobs.ts");
const jobs = {
  examine,
  reread,
  sources,
  compare,
  review,
  layout: async (page: Page) => (await drift()).describeLayout(page),
  drift: async (page: Page & { layout: PageLayout }) => (await drift()).findDrift(page),
  tally: async (job: RoundsJob) => (await rows()).tally(job),
  partial: async (job: RoundsJob) => (await rows()).partial(job),
  disagreements: async (job: RoundsJob) => (await rows()).disagreements(job),
  verify: async (job: TableJob & { candidate: RecordFile }) => (await rows()).verify(job),
};
export type Jobs = typeof jobs;

// The library behind `format: hostname` logs each name that it refuses, and stdout may be reserved for JSON.
console.log = () => {};

serveCalls(({ name, job }: { name: keyof Jobs; job: { inputs?: PackedFile[] } }) =>
  jobs[name]({ ...job, inputs: job.inputs?.map(unpack) } as never),
);
