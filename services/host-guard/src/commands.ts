import { randomUUID } from "node:crypto";
import { Blobs, type Bus, type GuardRequest, Journal, Memory } from "@errand/bus";
import { agentOf, type Command, type Config, modelOf, type Plan, singleFlight } from "@errand/protocol";
import type { Toolbox } from "@errand/toolhost";
import { branch } from "./core/branch.ts";
import { withOrigin } from "./core/branch-point.ts";
import { resume } from "./core/control.ts";
import { decide } from "./core/decide.ts";
import { type Decision, Forbidden } from "./core/decision.ts";
import type { OutageOf } from "./core/fallback.ts";
import { claim } from "./core/leases.ts";
import { reserve } from "./core/money.ts";
import { start } from "./core/start.ts";
import type { FindHostConfig } from "./planning/host-config.ts";
import { adoptFiles, readEarlierRun } from "./planning/origin.ts";
import { budgetsIn, checkBudget, planRun, repinModels } from "./planning/plan.ts";
import { pinPolicies } from "./planning/policies.ts";
import { checkToolNames, pinTools } from "./planning/sources.ts";
import { fetchTool } from "./planning/web.ts";
import type { GuardParts } from "./reconciler.ts";
import { recall, remember } from "./runs/memory.ts";
import type { RemoveRun } from "./runs/removal.ts";

export interface Operator {
  /** The operator's config, read anew for each run. If the guard has no config, the client's config is used. */
  loadConfig(): Promise<Config | undefined>;
  findHostConfig: FindHostConfig;
}

/** Handles commands. Anything that needs more than the run's journal is prepared here, and the core decides the rest. */
export function commandHandler(
  bus: Bus,
  { actors, fairness, cooldowns, outages, sharedBudgets, takeovers }: GuardParts,
  { loadConfig, findHostConfig }: Operator,
  toolbox: Toolbox,
  removeRun: RemoveRun,
): (id: string, request: GuardRequest) => Promise<unknown> {
  async function prepare(id: string, command: Command<"start">, earlier?: Plan): Promise<Plan> {
    const { configFile, replay, batch, caller, stepwise } = command;
    const plan = planRun(command, (await loadConfig()) ?? command.config, replay?.lineup, earlier);
    const blobs = new Blobs(bus, id);
    const web = plan.web ? [fetchTool(plan.web)] : [];
    const tools = plan.sources?.length
      ? await pinTools(plan.sources, await findHostConfig(configFile), toolbox, web)
      : {};
    checkToolNames(plan, tools.tools);
    const warnings = [...(command.warnings ?? []), ...(tools.warnings ?? [])];
    return {
      ...plan,
      ...tools,
      ...(plan.web && { tools: [...web, ...(tools.tools ?? [])] }),
      warnings: warnings.length > 0 ? warnings : undefined,
      rows: plan.rows && { ...plan.rows, seed: replay?.seed ?? randomUUID() },
      configFile,
      batch,
      caller,
      stepwise,
      replay: replay && { file: replay.file, note: replay.note },
      context: plan.context && (await pinPolicies(plan.context, () => findHostConfig(configFile), blobs)),
      memories: plan.memory === undefined ? undefined : await recall(new Memory(bus, plan.memory), blobs),
    };
  }

  /** The starts under way. A tool's server can take longer to start than a client waits before it asks again. */
  const starting = singleFlight<void>();

  async function startRun(id: string, command: Command<"start">): Promise<"done"> {
    const { from } = command;
    await starting(id, async () => {
      if (from) return startBranch(id, command, from);
      const plan = await prepare(id, command);
      await actors.create(id, () => start(plan));
    });
    return "done";
  }

  async function startBranch(
    id: string,
    command: Command<"start">,
    from: NonNullable<Command<"start">["from"]>,
  ): Promise<void> {
    // The command may be a repeat, and the earlier run may have changed or gone since the first.
    if ((await new Journal(bus, id).lastSequence()) > 0) return;
    const earlier = await readEarlierRun(bus, from.run, from.step);
    const plan = withOrigin(await prepare(id, command, earlier.run.plan), earlier);
    const decision = (): Decision<unknown> => branch(plan, earlier.point, from.text);
    await adoptFiles(bus, id, plan, [...decision()]);
    await actors.create(id, decision);
  }

  async function resumeRun(
    id: string,
    { limits, config, context, configFile, caller, batch, choice }: Command<"resume">,
  ): Promise<"done"> {
    const operators = (await loadConfig()) ?? config;
    checkBudget(limits, operators);
    const pinned = context && (await pinPolicies(context, () => findHostConfig(configFile), new Blobs(bus, id)));
    return actors.submit(id, (run) => {
      const models = repinModels(run.plan, operators, choice);
      return resume(run, { limits, context: pinned, caller, batch, budgets: budgetsIn(operators), models });
    });
  }

  /**
   * A queue item can outlive its run, and a new run may take the same id. Such an item is refused without stopping the
   * new run.
   */
  async function requireAgent(id: string, agent: string): Promise<void> {
    // biome-ignore lint/correctness/useYield: this decision only reads
    await actors.submit(id, function* (run) {
      if (!run.agents.has(agent)) throw new Forbidden(`Run ${id} has no agent ${agent}.`);
    });
  }

  return async (id, { name, command }) => {
    if (name === "start") return startRun(id, command);
    if (name === "resume") return resumeRun(id, command);
    if (name === "remove") return removeRun(id, command);
    if (name === "drop")
      return takeovers.take([{ run: id, agent: command.agent, leaseId: command.ticket }]).then(() => "done");
    const agent = "agent" in command ? actors.peek(id)?.agents.get(command.agent) : undefined;
    if ("agent" in command && !agent) await requireAgent(id, command.agent);
    if (name === "remember") return remember(bus, actors, id, command);
    if (name === "claim" && agent?.pool && agent.phase === "queued" && !command.insist) {
      const instead = fairness.instead(id, agent.pool, Date.now());
      if (instead) return { instead };
    }
    const outageOf =
      (agent: string, now: number): OutageOf =>
      (model) =>
        outages.ask(model, `${id} ${agent}`, now);
    if (name === "claim") return actors.submit(id, (run, now) => claim(run, command, outageOf(command.agent, now)));
    if (name === "reserve") {
      return sharedBudgets.reserve(id, (run, now, fund) => {
        const model = modelOf(agentOf(run, command.agent), command.summary);
        return reserve(run, command, now, cooldowns.waitMs(model, now), fund, outageOf(command.agent, now));
      });
    }
    return actors.submit(id, (run, now) => decide(run, name, command, now));
  };
}
