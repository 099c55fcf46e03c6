import { posix } from "node:path";
import type { RunHandle } from "@errand/app";
import { convertOutput } from "@errand/app/result";
import type { ResultView } from "@errand/app/result-views";
import type { RequestContext } from "@errand/app/token-access";
import { RunEvent, RunSummary, stateOf } from "@errand/protocol";
import { wantedLabelsOf } from "@errand/task";
import type { Context } from "hono";
import type { z } from "zod";
import { streamEvents } from "./events.ts";
import { type Operation, operation } from "./operation.ts";
import { refuse } from "./problems.ts";
import * as schemas from "./schemas.ts";

const TRACEPARENT_LENGTH_MAX = 512;
const BYTES = "application/octet-stream";

const RUN = { status: 200, schema: RunSummary } as const;
const RUN_GOING = { status: 202, schema: RunSummary } as const;

const contextOf = (headers: z.infer<typeof schemas.StartHeaders>): RequestContext => ({
  key: headers["Idempotency-Key"],
  traceparent: headers.traceparent?.slice(0, TRACEPARENT_LENGTH_MAX),
});

function created(c: Context, run: RunHandle): RunSummary {
  c.header("Location", `/v1/runs/${run.id}`);
  return run.summary();
}

const response = (verb: "approve" | "deny" | "answer", summary: string): Operation =>
  operation(
    {
      id: `${verb}Item`,
      method: "post",
      path: `/v1/inbox/{id}/${verb}`,
      summary,
      body: verb === "answer" ? schemas.AnswerRequest : schemas.DecisionRequest,
      answer: RUN,
    },
    async ({ access, id, body: { text } }) => (await access.respond(id, { verb, text })).summary(),
  );

const view = (id: string, name: ResultView, schema: z.ZodType, summary: string): Operation =>
  operation({ id, method: "get", path: `/v1/runs/{id}/${name}`, summary, answer: { status: 200, schema } }, (call) =>
    call.access.view(call.id, name),
  );

export const OPERATIONS: Operation[] = [
  operation(
    {
      id: "startRun",
      method: "post",
      path: "/v1/runs",
      summary: "Start a run of one of the token's tasks",
      headers: schemas.StartHeaders,
      body: schemas.StartRequest,
      answer: RUN_GOING,
    },
    async ({ c, access, body, headers }) => created(c, await access.start(body, contextOf(headers))),
  ),
  operation(
    {
      id: "listRuns",
      method: "get",
      path: "/v1/runs",
      summary: "List the token's runs, newest first",
      query: schemas.ListQuery,
      answer: { status: 200, schema: schemas.RunPage },
    },
    async ({ access, query: { label, next, ...filter } }) => {
      const page = await access.runs(
        { ...filter, labels: label && wantedLabelsOf(label) },
        next === undefined ? next : Number(next),
      );
      return { runs: page.runs, next: page.next?.toString() ?? null };
    },
  ),
  operation(
    { id: "getRun", method: "get", path: "/v1/runs/{id}", summary: "Get a run as it stands now", answer: RUN },
    async ({ access, id }) => (await access.run(id)).summary(),
  ),
  operation(
    {
      id: "followRun",
      method: "get",
      path: "/v1/runs/{id}/events",
      summary: "Follow a run's events until it is no longer running",
      headers: schemas.EventHeaders,
      answer: { status: 200, type: "text/event-stream", schema: RunEvent },
    },
    async ({ c, access, gateway, id, headers }) =>
      streamEvents(c, gateway, await access.run(id), headers["Last-Event-ID"]),
  ),
  operation(
    {
      id: "getOutput",
      method: "get",
      path: "/v1/runs/{id}/output",
      summary: "Download the accepted file",
      query: schemas.OutputQuery,
      answer: { status: 200, type: BYTES },
    },
    async ({ c, access, gateway, id, query: { format } }) => {
      const run = await access.run(id);
      const summary = run.summary();
      const accepted = await run.outputBytes();
      if (!summary.output || !accepted)
        refuse(409, `Run ${id} has no accepted output: its status is ${stateOf(summary)}.`);
      const { name, base } = posix.parse(summary.output.file);
      const encoded = encodeURIComponent(format ? `${name}.${format}` : base).replaceAll(/['()*]/g, escape);
      return c.body(new Uint8Array(format ? await convertOutput(run, gateway.judge, format) : accepted), 200, {
        // A model wrote these bytes, so no browser may take them for a page.
        "Content-Type": BYTES,
        "Content-Disposition": `attachment; filename="${encoded}"; filename*=UTF-8''${encoded}`,
      });
    },
  ),
  view("getSources", "sources", schemas.Sources, "List where each value of the output stands in the inputs"),
  view("getDiff", "diff", schemas.Diff, "Compare a follow-up's or a fork's output with the last output"),
  view("getPartial", "partial", schemas.PartialRows, "List the rows that have a valid answer so far"),
  view("getDisagreements", "disagreements", schemas.Disagreements, "List what an audit's models answered differently"),
  operation(
    { id: "cancelRun", method: "post", path: "/v1/runs/{id}/cancel", summary: "End a run for good", answer: RUN },
    async ({ access, id }) => (await access.cancel(id)).summary(),
  ),
  operation(
    {
      id: "resumeRun",
      method: "post",
      path: "/v1/runs/{id}/resume",
      summary: "Go on with a stopped or rejected run",
      body: schemas.ResumeRequest,
      answer: RUN_GOING,
    },
    async ({ access, id, body }) => (await access.resume(id, body.limits)).summary(),
  ),
  operation(
    {
      id: "continueRun",
      method: "post",
      path: "/v1/runs/{id}/continue",
      summary: "Start a new run that goes on from a finished one",
      headers: schemas.StartHeaders,
      body: schemas.ContinueRequest,
      answer: RUN_GOING,
    },
    async ({ c, access, id, body, headers }) => created(c, await access.branch(id, body, contextOf(headers))),
  ),
  operation(
    {
      id: "forkRun",
      method: "post",
      path: "/v1/runs/{id}/fork",
      summary: "Start a new run that keeps the first steps of a finished one",
      headers: schemas.StartHeaders,
      body: schemas.ForkRequest,
      answer: RUN_GOING,
    },
    async ({ c, access, id, body, headers }) => created(c, await access.branch(id, body, contextOf(headers))),
  ),
  operation(
    {
      id: "messageRun",
      method: "post",
      path: "/v1/runs/{id}/message",
      summary: "Send a message to a run's parent, which reads it at its next step",
      headers: schemas.MessageHeaders,
      body: schemas.MessageRequest,
      answer: RUN_GOING,
    },
    async ({ access, id, body, headers }) => (await access.message(id, body.text, contextOf(headers))).summary(),
  ),
  operation(
    {
      id: "listInbox",
      method: "get",
      path: "/v1/inbox",
      summary: "List what the token's runs wait for, oldest first",
      answer: { status: 200, schema: schemas.Inbox },
    },
    ({ access }) => access.inbox(),
  ),
  response("approve", "Approve a call or an output"),
  response("deny", "Deny a call or an output, or decline a question"),
  response("answer", "Answer a question"),
];
