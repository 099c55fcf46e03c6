import { posix } from "node:path";
import type { App } from "@errand/app";
import { getGroup } from "@errand/app/group-state/group";
import { mergeGroup } from "@errand/app/groups/merge";
import { openJudge } from "@errand/app/load";
import { convertOutput, readSources } from "@errand/app/result";
import { readDisagreements, readPartial } from "@errand/app/rows";
import { getRun } from "@errand/app/run";
import { writeRecords } from "@errand/checks";
import { bytesOf, ResultFormat } from "@errand/protocol";
import { type Context, Hono } from "hono";
import { missing } from "./problems.ts";
import type { ReadModel } from "./read-model.ts";

/** What `errand result`, `--merge`, `errand whatif` and a comparison's report work out from whole runs. */
export function results(app: App, model: ReadModel): Hono {
  const analyses = (): Promise<typeof import("@errand/app/analyses")> => import("@errand/app/analyses");
  return new Hono()
    .get("/runs/:id/result/:form", async (c) => {
      const { id, form } = c.req.param();
      const run = await getRun(await model.bus(), id);
      const { name, ext } = posix.parse(run.state.plan.output?.file ?? "");
      await using judge = openJudge();
      if (form === "partial")
        return attach(c, `${name}.partial${ext}`, bytesOf((await readPartial(run, judge)).file.content));
      if (form !== "sources" && form !== "disagreements")
        return attach(c, `${name}.${form}`, await convertOutput(run, judge, formatOf(form)));
      const records = await (form === "sources" ? readSources : readDisagreements)(run, judge);
      return attach(c, `${name}.${form}.csv`, await writeRecords(records, "csv"));
    })
    .get("/batches/:id/merged/:format", async (c) => {
      const { id, format } = c.req.param();
      return attach(c, `${id}.${format}`, await mergeGroup(await getGroup(await model.bus(), id), formatOf(format)));
    })
    .get("/batches/:id/comparison", async (c) =>
      c.json(await (await analyses()).comparisonOf(await getGroup(await model.bus(), c.req.param("id")))),
    )
    .get("/runs/:id/whatif", async (c) => {
      const { parent, worker } = c.req.query();
      const run = await getRun(await model.bus(), c.req.param("id"));
      return c.json(await (await analyses()).whatifOf(app, run, { parent, worker }));
    });
}

const formatOf = (name: string): ResultFormat =>
  ResultFormat.safeParse(name).data ?? missing(`The formats are ${ResultFormat.options.join(", ")}.`);

function attach(c: Context, name: string, bytes: Uint8Array): Response {
  const encoded = Buffer.from(name).toString("hex").replace(/../g, "%$&");
  return c.body(bytes as Uint8Array<ArrayBuffer>, 200, {
    "Content-Type": "application/octet-stream",
    "Content-Disposition": `attachment; filename*=UTF-8''${encoded}`,
  });
}
