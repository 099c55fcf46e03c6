import type { Trace } from "@errand/app/watch/trace";
import { type Context, Hono } from "hono";
import { etag } from "hono/etag";
import { contents } from "./contents.ts";
import { missing } from "./problems.ts";
import type { ReadModel } from "./read-model.ts";
import { draftsView } from "./views/drafts.ts";
import { eventsView, eventView } from "./views/events.ts";
import { refFrom } from "./views/file-ids.ts";
import { filesView, fileView, versionsView } from "./views/files.ts";
import { choicesView } from "./views/filter.ts";
import { headView } from "./views/head.ts";
import { inboxView, itemView } from "./views/inbox.ts";
import { memoryView } from "./views/memory.ts";
import { differenceView, outputView } from "./views/output.ts";
import { overviewView } from "./views/overview.ts";
import type { Asked } from "./views/paging.ts";
import { requestView } from "./views/request.ts";
import { branchesView, inboxCountView, runsView } from "./views/runs.ts";
import { sourcesView } from "./views/sources.ts";
import { spendView } from "./views/spend.ts";
import { agentsView, transcriptView } from "./views/transcript.ts";

const filtersIn = ({ req }: Context): [Asked, labels: string[]] => [
  req.query(),
  req.queries("label")?.filter(Boolean) ?? [],
];

/** The routes that the page reads. The page polls them, so an answer that has not changed is not sent again. */
export function queries(model: ReadModel): Hono {
  const app = new Hono().use(etag());
  app.get("/pulse", async (c) => c.json(inboxCountView(await model.runs())));
  app.get("/runs", async (c) =>
    c.json(await runsView(await model.runs(), await model.pastSpend(), await model.batches(), ...filtersIn(c))),
  );
  app.get("/spend", async (c) => c.json(spendView(await model.runs(), await model.pastSpend(), ...filtersIn(c))));
  app.get("/choices", async (c) => {
    const [{ rows }, batch] = [await model.runs(), c.req.query("batch")];
    const own = batch ? rows.filter((row) => row.batch === batch) : rows;
    return c.json(choicesView(own, batch ? [] : await model.pastSpend()));
  });
  app.get("/runs/:run/branches", async (c) => c.json(branchesView(await model.runs(), c.req.param("run"))));
  app.get("/memory", async (c) => c.json(await memoryView(await model.bus(), c.req.query("search"))));
  app.get("/inbox", async (c) => c.json(inboxView(await model.runs())));
  app.get("/inbox/:item", async (c) => c.json(await itemView(model, c.req.param("item"))));

  function ofRun(path: string, view: (trace: Trace, asked: Asked) => object | Promise<object>): void {
    app.get(`/runs/:run${path}`, async (c: Context) => {
      const asked: Asked = { ...c.req.query(), ...c.req.param() };
      const trace = await model.trace(asked.run ?? "");
      if (asked.agent && !trace.state.agents.has(asked.agent)) missing(`This run has no agent ${asked.agent}.`);
      return c.json(await view(trace, asked));
    });
  }
  ofRun("", headView);
  ofRun("/overview", overviewView);
  ofRun("/drafts", async ({ state }) => draftsView(await model.bus(), state));
  ofRun("/difference", differenceView);
  ofRun("/output", outputView);
  ofRun("/sources", sourcesView);
  ofRun("/events", eventsView);
  ofRun("/events/:number", eventView);
  ofRun("/files", filesView);
  ofRun("/files/:file", (trace, asked) => fileView(trace, refFrom(asked.file), asked));
  ofRun("/files/:file/versions", (trace, asked) => versionsView(trace, refFrom(asked.file), asked));
  ofRun("/agents", agentsView);
  ofRun("/agents/:agent", transcriptView);
  ofRun("/agents/:agent/steps/:step", requestView);

  return app.route("/runs/:run/files/:file", contents(model));
}
