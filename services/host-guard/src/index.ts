import { createStreams, type GuardHandler, type Service, serveGuard } from "@errand/bus";
import type { Command, CommandName, Config } from "@errand/protocol";
import { Cooldowns } from "./cooldowns.ts";
import { start } from "./core/control.ts";
import { decide } from "./core/decide.ts";
import { Desks } from "./desks.ts";
import { billMetrics } from "./metrics.ts";
import { runOutbox } from "./outbox.ts";
import { Patrol } from "./patrol.ts";
import { checkBudget, planRun } from "./plan.ts";

export interface GuardOptions {
  /** The operator's config, read anew for each run. Where there is none, the client's is taken. */
  loadConfig(): Promise<Config | undefined>;
}

type Request = { [Name in CommandName]: { name: Name; command: Command<Name> } }[CommandName];

/** Owns access and limits, and alone writes the journal. */
export const hostGuard =
  ({ loadConfig }: GuardOptions): Service =>
  async (context) => {
    const { bus, log } = context;
    const cooldowns = new Cooldowns();
    const countBill = billMetrics(context.metrics);
    const desks = new Desks(bus, (run, batch) => {
      cooldowns.observe(run, batch);
      countBill(run, batch);
      for (const event of batch.events) {
        if (event.type === "run.started") log.info({ run: run.id, task: event.plan.name }, "run started");
        if (event.type === "run.ended") log.info({ run: run.id, status: event.ending.status }, "run ended");
      }
    });

    async function handle(id: string, { name, command }: Request): Promise<unknown> {
      if (name === "start") {
        const config = (await loadConfig()) ?? command.config;
        await desks.create(id, () => start(planRun(command, config)));
        return "done";
      }
      if (name === "resume") checkBudget(command.limits, (await loadConfig()) ?? command.config);
      if (name === "reserve") {
        const model = desks.peek(id)?.agents.get(command.agent)?.model;
        const waitMs = model && cooldowns.waitMs(model, Date.now());
        if (waitMs) return { waitMs };
      }
      return desks.submit(id, (run, now) => decide(run, name, command, now));
    }

    await createStreams(bus);
    const outbox = await runOutbox(context);
    const handler = ((id, name, command) => handle(id, { name, command } as Request)) as GuardHandler;
    const stopServing = serveGuard(bus, handler, (error) => log.error({ err: error }, "a command failed"));
    const done = Promise.all([new Patrol(context, desks).run(), outbox.done]).then(stopServing);
    return { done };
  };
export { checkBudget, planRun } from "./plan.ts";
