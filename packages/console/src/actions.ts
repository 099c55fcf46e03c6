import { type App, Session } from "@errand/app";
import { startBranch } from "@errand/app/branch";
import { cancelRun } from "@errand/app/cancel";
import { getGroup } from "@errand/app/group-state/group";
import { cancelGroup } from "@errand/app/groups/cancel";
import { resumeGroup } from "@errand/app/groups/resume";
import { openJudge } from "@errand/app/load";
import { messageRun } from "@errand/app/message";
import { reanchorRun } from "@errand/app/reanchor";
import { removeRuns } from "@errand/app/remove";
import { respond } from "@errand/app/respond";
import { resumeRun, withPolicy } from "@errand/app/resume";
import { getRun } from "@errand/app/run";
import { dropScripts } from "@errand/app/scripts";
import { Memory } from "@errand/bus";
import { BUDGET_USD_MAX, ModelChoice, Response, TaskLimits, UsageError, withLimits } from "@errand/protocol";
import { parseOrExplain } from "@errand/task";
import { Hono } from "hono";
import { z } from "zod";
import type { ReadModel } from "./read-model.ts";

const Resumption = z.object({
  limits: TaskLimits,
  choice: ModelChoice.optional(),
  policy: z
    .string()
    .regex(/^[\w-]+$/)
    .optional(),
});
const GroupResumption = z.object({
  budget: z.number().nonnegative().max(BUDGET_USD_MAX).optional(),
  set: z.array(z.string().regex(/^limits\.\w+=[\w.]+$/)).optional(),
});
/** A page may not name this machine's files, so it changes only keys that take none. */
const Setting = z
  .string()
  .regex(
    /^(limits\.\w+=|(goal|instructions|rules|strategy|memory|context(\.parent|\.worker)?\.(policy|model))=(?!\s*\{)|output=null$)/,
    "the console can change goal, instructions, rules, strategy, memory, a limit, context.policy and context.model, as in limits.usd=2",
  );
const FollowUp = z
  .object({ key: z.string(), text: z.string(), set: z.array(Setting), label: z.array(z.string()), choice: ModelChoice })
  .partial();
const Fork = FollowUp.extend({ step: z.int().nonnegative() });
const Message = z.object({ text: z.string() });
const Named = z.object({ name: z.string() });
/** `hash` is of the content that is to be replaced. With no text, the file is deleted. */
const MemoryEdit = Named.extend({ path: z.string(), hash: z.string(), text: z.string().nullable() });
const Reply = Response.omit({ by: true });

/** All that a person can do from the page. */
export function actions(app: App, model: ReadModel): Hono {
  const routes = new Hono();

  /** @param act gives the reason why nothing was done, if there is one */
  function post(path: string, act: (session: Session, id: string, body: unknown) => Promise<string | undefined>): void {
    routes.post(path, async (c) => {
      // A page never starts a stack that is down.
      await model.bus();
      // A session that has asked for services would bring the stack back after `errand down`, so this one is brief.
      await using session = await Session.open(app);
      const obstacle = await act(session, c.req.param("id") ?? "", await c.req.json().catch(() => undefined));
      if (obstacle) throw new UsageError(obstacle);
      return c.body(null, 204);
    });
  }

  post("/runs/:id/cancel", async ({ bus }, id) => cancelRun(await getRun(bus, id)));

  post("/runs/:id/message", async (session, id, body) => {
    await messageRun(session, await getRun(session.bus, id), parseOrExplain(Message, body).text);
    return undefined;
  });

  post("/runs/:id/reanchor", async (session, id) => void (await reanchorRun(session, await getRun(session.bus, id))));

  post("/:kind{runs|batches}/:id/remove", async (_, id) => {
    const { running } = await removeRuns(app, [id], []);
    return running.length > 0 ? `Run ${running[0]} is running, so it stays. Cancel it first.` : undefined;
  });

  post("/runs/:id/resume", async (session, id, body) => {
    const { limits, choice, policy } = parseOrExplain(Resumption, body);
    const run = await getRun(session.bus, id);
    const context = policy === undefined ? undefined : withPolicy(run.state.context, policy);
    return (await resumeRun(session, run, { limits: withLimits(run.state.limits, limits), context, choice }))?.message;
  });

  // The answer is the new run's id.
  routes.post("/runs/:id/:verb{continue|fork}", async (c) => {
    await model.bus();
    const { label = [], ...request } = parseOrExplain(
      c.req.param("verb") === "fork" ? Fork : FollowUp,
      await c.req.json().catch(() => undefined),
    );
    const labels = Object.fromEntries(label.map(typedLabel));
    await using session = await Session.open(app);
    await using judge = openJudge();
    return c.text((await startBranch(session, c.req.param("id"), { ...request, labels }, judge)).id);
  });

  post("/batches/:id/cancel", async ({ bus }, id) => (await cancelGroup(await getGroup(bus, id))).obstacle);

  post("/batches/:id/resume", async (session, id, body) => {
    const changes = parseOrExplain(GroupResumption, body);
    const driver = await resumeGroup(session, await getGroup(session.bus, id), changes);
    await driver.detach();
    return driver.plan ? undefined : `${id} has no item that could go further, so there is nothing to resume.`;
  });

  post("/memory", async ({ bus }, _, body) => {
    const { name, path, hash, text } = parseOrExplain(MemoryEdit, body);
    const memory = new Memory(bus, name);
    const file = text === null ? null : { ...(await memory.read(path)), content: text };
    return memory
      .write(path, file, { mayReplace: (now) => now?.hash === hash })
      .then((refusal) =>
        refusal ? `${path} was changed while you had it open. Copy your text, and reload the page.` : undefined,
      );
  });

  post(
    "/scripts/:id/drop",
    async ({ bus }, id, body) => void (await dropScripts(bus, parseOrExplain(Named, body).name, [id])),
  );

  post("/inbox/:id", async (session, id, body) => {
    const { verb, text } = parseOrExplain(Reply, body);
    await respond(session, id, { verb, text: text || undefined });
    return undefined;
  });

  return routes;
}

/** People type spaces around the equals sign. */
function typedLabel(typed: string): [string, string] {
  const [, key, value] = /^\s*([^=\s][^=]*?)\s*=\s*(.*?)\s*$/s.exec(typed) ?? [];
  if (key === undefined || value === undefined)
    throw new UsageError(`Write the label "${typed}" as KEY=VALUE, as in customer=acme.`);
  return [key, value];
}
