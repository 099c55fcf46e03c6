import { explain, inboxOf, obstacleToResume, PersonResponse, TaskLimits, UsageError, withLimits } from "@errand/client";
import { type Context, Hono } from "hono";
import { z } from "zod";
import type { Host } from "./host.ts";
import type { Watch } from "./watch.ts";

const Resumption = z.object({ limits: TaskLimits });
const Reply = PersonResponse.omit({ by: true });

/** All that a person can do from the page. */
export function actions(watch: Watch, host: Host): Hono {
  const app = new Hono();

  app.post("/runs/:run/cancel", async (c) => {
    const client = await watch.client();
    refuse(await client.cancel(await client.get(c.req.param("run"))));
    return c.body(null, 204);
  });

  app.post("/runs/:run/resume", async (c) => {
    const raised = await bodyOf(c, Resumption);
    const client = await watch.client();
    const run = await client.get(c.req.param("run"));
    const limits = withLimits(run.state.limits, raised.limits);
    refuse(obstacleToResume(run.state, limits));
    refuse(await client.resume(run, { limits, ...(await host.provideFor(run.state.plan)) }));
    return c.body(null, 204);
  });

  app.post("/inbox/:item", async (c) => {
    const { verb, text } = await bodyOf(c, Reply);
    if (verb === "answer" && !text?.trim()) throw new UsageError("The answer is blank. Write one.");
    const item = c.req.param("item");
    const run = await (await watch.client()).askerOf(item);
    if (inboxOf(run.state).length > 0) await host.provideFor(run.state.plan);
    await run.respond(item, { verb, text: text || undefined, by: host.person });
    return c.body(null, 204);
  });

  return app;
}

function refuse(why: string | undefined): void {
  if (why) throw new UsageError(why);
}

async function bodyOf<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const result = explain(schema, await c.req.json().catch(() => undefined));
  if ("value" in result) return result.value;
  throw new UsageError(
    result.problems.map(({ at, message }) => [at.join("."), message].filter(Boolean).join(": ")).join("\n"),
  );
}
