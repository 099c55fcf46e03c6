import type { ModelCall } from "@errand/app/watch/model-calls";
import { type RebuiltRequest, rebuildRequest } from "@errand/app/watch/requests";
import type { Trace } from "@errand/app/watch/trace";
import { isLongNumber, parseExactly } from "@errand/protocol";
import { structuredPatch } from "diff";
import { type ScalarTag, stringify } from "yaml";
import { missing } from "../problems.ts";
import { type ShownImage, shown } from "./notes.ts";
import type { Asked } from "./paging.ts";

const DIFF_MS_MAX = 2000;

export interface RequestView {
  /** As it was sent, but for the base64 of its images. */
  body: string;
  size: number;
  isExact: boolean;
  images: ShownImage[];
  call: ModelCall;
  lastStep: number;
  /** The body as YAML, in which a text's lines are lines. */
  readable: string;
  /** How `readable` differs from the previous step's. Absent for a first step, a summary, or too great a difference. */
  changes: string[] | undefined;
}

export async function requestView(trace: Trace, asked: Asked): Promise<RequestView> {
  const [agent, step, ofSummary] = [asked.agent ?? "", Number(asked.step), asked.summary !== undefined];
  const calls = trace.track(agent).calls.all;
  const tries = calls.filter((call) => call.step === step && call.ofSummary === ofSummary);
  const last = tries.at(-1) ?? missing(`${agent} has sent no such request for step ${asked.step}.`);
  const request = await rebuildRequest(trace, { agent, step, ofSummary });
  const before = step > 1 && !ofSummary && (await rebuildRequest(trace, { agent, step: step - 1, ofSummary }));
  const readable = readableOf(request);
  return {
    body: request.abridged,
    size: Buffer.byteLength(request.body),
    isExact: request.isExact,
    images: request.images.map(shown),
    call: { ...last, afterCut: tries.some(({ afterCut }) => afterCut) },
    lastStep: calls.findLast((call) => !call.ofSummary)?.step ?? 0,
    readable,
    changes: before ? changesBetween(readableOf(before), readable) : undefined,
  };
}

const LONG_NUMBER: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  identify: isLongNumber,
  resolve: parseExactly,
  stringify: ({ value }) => JSON.stringify(value),
};

const readableOf = ({ abridged }: RebuiltRequest): string =>
  stringify(parseExactly(abridged), { lineWidth: 0, customTags: [LONG_NUMBER] });

function changesBetween(before: string, after: string): string[] | undefined {
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, timeout: DIFF_MS_MAX });
  return patch?.hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]);
}
