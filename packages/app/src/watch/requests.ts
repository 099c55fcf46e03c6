import { requestFor } from "@errand/agent";
import { LAYOUTS, loadImages, type Rendered, renderRequest } from "@errand/models";
import {
  agentOf,
  type BlobReader,
  type Event,
  type EventOf,
  type Image,
  imagesIn,
  isEntry,
  modelOfAttempt,
  type Run,
  SummaryPrompt,
  Transcript,
  UsageError,
} from "@errand/protocol";

/** What a request is rebuilt from. */
export interface RunRecord {
  state: Run;
  events(): Iterable<Event> | AsyncIterable<Event>;
  blobs: BlobReader;
}

export interface RequestAddress {
  agent: string;
  step: number;
  ofSummary: boolean;
}

export interface RebuiltRequest {
  body: string;
  /** Whether the body has the hash that the journal recorded. */
  isExact: boolean;
  /** The body with a few words in place of each image's base64. */
  abridged: string;
  images: Image[];
}

/** Rebuilds the last request of a step, or for a summary before it, and checks it against the hash that was recorded. */
export async function rebuildRequest(
  run: RunRecord,
  { agent, step, ofSummary }: RequestAddress,
): Promise<RebuiltRequest> {
  const transcript = new Transcript();
  let last: { event: EventOf<"attempt.reserved">; sent: Transcript } | undefined;
  for await (const event of run.events()) {
    if (!("agent" in event) || event.agent !== agent) continue;
    if (isEntry(event)) transcript.add(event);
    if (
      event.type === "attempt.reserved" &&
      transcript.steps === step - 1 &&
      ofSummary === (event.summary !== undefined)
    )
      last = { event, sent: transcript.copy() };
  }
  if (!last) {
    throw new UsageError(
      `${agent} sent no request for ${ofSummary ? "a summary before " : ""}step ${step}. It has had ${transcript.steps}.`,
    );
  }
  const { summary, cap, request: hash } = last.event;
  const model = modelOfAttempt(agentOf(run.state, agent), last.event);
  const request = summary
    ? requestFor(SummaryPrompt.parse(JSON.parse(await run.blobs.get(summary.prompt))), model)
    : last.sent;
  const base64 = await loadImages(request.turns, run.blobs);
  const render = (data: typeof base64, layout = LAYOUTS.at(-1)): Rendered =>
    renderRequest(model, { ...request, base64: data, maxOutputTokens: cap }, layout);
  const layout = LAYOUTS.find((one) => render(base64, one).hash === hash);
  const images = imagesIn(request.turns);
  const names = new Map(
    images.map(({ file, width, height }) => [file.hash, `[an image of ${width} × ${height} pixels]`]),
  );
  return {
    body: `${render(base64, layout).body}`,
    isExact: layout !== undefined,
    abridged: `${render(names, layout).body}`,
    images,
  };
}
