import {
  type Agent,
  type Allowance,
  type Answer,
  agentOf,
  type Command,
  count,
  type Delegation,
  type DelegationOutcome,
  isRecursive,
  isWaiting,
  lineage,
  type Run,
  workersOf,
} from "@errand/protocol";
import type { Decision } from "./decision.ts";
import { admit } from "./leases.ts";
import { release, wake } from "./lifecycle.ts";
import { hasDiverged, startLlmCall } from "./llm.ts";
import { judgesOf } from "./review.ts";

const FILES_HANDED_OUT_MAX = 1_000_000;

export function* delegate(run: Run, command: Command<"delegate">): Decision<Answer<"delegate">> {
  const agent = yield* admit(run, command, "delegate");
  if (!agent) return "halt";
  if (hasDiverged(agent, command)) return "diverged";
  for (const [key, delegation] of command.delegations) {
    if (agent.delegations.has(key) || agent.delegations.has(itemKey(key, 0))) continue;
    if (delegation.brief.prompt) {
      yield* startLlmCall(run, agent, key, delegation.brief);
      continue;
    }
    const refused = objection(run, agent, delegation);
    if (refused) yield { type: "delegation.refused", agent: agent.id, key, refused };
    else if (delegation.each) yield* fanOut(run, agent, key, delegation, delegation.each);
    else yield* briefWorker(run, agent, key, delegation);
  }
  if (isWaiting(agent)) {
    yield* release(run, agent, "parked");
    return "halt";
  }
  return command.delegations.map(([key]) => agent.delegations.get(key) ?? [...outcomesOfItems(agent, key)]);
}

const itemKey = (key: string, index: number): string => `${key}#${index}`;

function* outcomesOfItems({ delegations }: Agent, key: string): Generator<DelegationOutcome> {
  for (let index = 0; ; index++) {
    const outcome = delegations.get(itemKey(key, index));
    if (!outcome) return;
    yield outcome;
  }
}

const linesOf = (item: string): string[] => item.split("\n");

type Each = NonNullable<Delegation["each"]>;

/**
 * The files that every worker of a fan-out gets. By default they are the files that the parent was given, without the
 * items.
 */
function sharedFiles(parent: Agent, { brief }: Delegation, { items, from }: Each): string[] {
  const apart = new Set(from === undefined ? items.flatMap(linesOf) : [from]);
  return brief.files ?? parent.given.filter((path) => !apart.has(path));
}

function* fanOut(run: Run, parent: Agent, key: string, delegation: Delegation, each: Each): Decision {
  const shared = sharedFiles(parent, delegation, each);
  for (const [index, item] of each.items.entries()) {
    const files = each.from === undefined ? [...linesOf(item), ...shared] : shared;
    yield* briefWorker(run, parent, itemKey(key, index), {
      ...delegation,
      brief: { ...delegation.brief, files, item },
    });
  }
}

function* briefWorker(run: Run, parent: Agent, key: string, delegation: Delegation): Decision {
  const id = delegation.worker ?? `${parent.parent ? `${parent.id}.` : "w"}${workersOf(parent).length + 1}`;
  if (delegation.worker === undefined) {
    const pool = delegation.pool ?? run.plan.lineup.pools[0]?.name;
    yield {
      type: "agent.created",
      agent: id,
      role: "worker",
      parent: parent.id,
      pool,
      ...grantFor(run, parent, delegation),
    };
  }
  yield {
    type: "agent.briefed",
    agent: id,
    key,
    brief: delegation.brief,
    allowance: narrow(parent, delegation.allowance),
  };
  yield* wake(run, agentOf(run, id));
}

/** A worker's tools and skills, which are never more than its parent has. A worker cannot submit, and can always report. */
function grantFor(
  run: Run,
  parent: Agent,
  asked: Pick<Delegation, "tools" | "skills">,
): Pick<Agent, "tools" | "skills"> {
  const { tools = parent.tools } = asked;
  const skills = parent.skills.filter((name) => asked.skills?.includes(name) ?? tools.includes("load_skill"));
  const withheld = ["submit", "report"];
  if (lineage(parent).length >= run.limits.depth) withheld.push("delegate");
  if (isRecursive(run.plan) && (withheld.includes("delegate") || !tools.includes("delegate"))) withheld.push("stop");
  const isGranted = (tool: string): boolean =>
    tool === "load_skill" ? skills.length > 0 : tools.includes(tool) && !withheld.includes(tool);
  return { tools: [...parent.tools.filter(isGranted), "report"], skills };
}

/** Money and time need no narrowing here, since they are checked against every ancestor as they are used. */
function narrow(parent: Agent, allowance: Allowance): Allowance {
  const steps = Math.min(allowance.steps ?? Infinity, parent.ceiling.steps ?? Infinity);
  return steps === Infinity ? allowance : { ...allowance, steps };
}

function objection(run: Run, parent: Agent, delegation: Delegation): string | undefined {
  const { limits, plan } = run;
  const cellFiles = new Map(parent.tools.includes("run_code") ? delegation.brief.cellFiles : []);
  const missing = delegation.brief.files?.find((path) => !parent.workspace.has(path) && !cellFiles.has(path));
  if (missing !== undefined) return `You have no file ${missing} to pass on.`;
  if (delegation.worker !== undefined) return objectionToReturn(run, parent, delegation);
  if (lineage(parent).length > limits.depth) return `The run's depth limit of ${limits.depth} allows you no workers.`;
  const pools = plan.lineup.pools.map(({ name }) => name);
  if (!pools.includes(delegation.pool ?? pools[0] ?? "")) {
    return `There is no pool "${delegation.pool}". The pools are: ${pools.join(", ")}.`;
  }
  if (delegation.each) return objectionToFanOut(run, parent, delegation, delegation.each);
  if (roomFor(run) === 0) {
    return `The run is at its limit of ${count(limits.agents, "agent")}. A finished worker can still be sent back with "worker".`;
  }
  return undefined;
}

/** How many more workers a run may start. Judges and `llm()` calls do not count, since they have bounds of their own. */
const roomFor = (run: Run): number =>
  Math.max(0, run.limits.agents - run.agents.size + run.keptWorkers + run.llmCalls + judgesOf(run).length);

function objectionToFanOut(run: Run, parent: Agent, delegation: Delegation, each: Each): string | undefined {
  const [items, room] = [each.items.length, roomFor(run)];
  if (items > room) {
    const chunk = Math.ceil(each.items.flatMap(linesOf).length / room);
    const fix =
      room > 0 ? `Give each worker several items, with a "chunk" of ${chunk} or more.` : "Send a finished worker back.";
    return `Nothing started: there are ${count(items, "item")}, and the run's limit of ${count(run.limits.agents, "agent")} leaves room for ${room}. ${fix}`;
  }
  const shared = sharedFiles(parent, delegation, each).length;
  if (items * shared <= FILES_HANDED_OUT_MAX) return undefined;
  return `Nothing started: each of ${items} workers would get ${shared} files. Name the few that all need in "files".`;
}

export function noSuchWorker(parent: Agent, id: string): string {
  const yours = workersOf(parent).map((child) => child.id);
  return `You have no worker "${id}" (yours: ${yours.join(", ") || "none yet"}).`;
}

function objectionToReturn(
  run: Run,
  parent: Agent,
  { worker: id, tools, skills, pool }: Delegation,
): string | undefined {
  const worker = workersOf(parent).find((child) => child.id === id);
  if (!worker) return `${noSuchWorker(parent, `${id}`)} Leave "worker" out to start a new one.`;
  if (worker.role === "first-tier") return `${id} cannot be sent back. Start a new worker, with its files.`;
  if (worker.phase !== "finished") return `${id} is still at work.`;
  if (worker.isOutstanding) return `You have not had ${id}'s report. Call \`wait\` first.`;
  if (worker.steps - worker.keptSteps >= run.limits.steps)
    return `${id} has used all its ${run.limits.steps} steps. Start a new worker.`;
  const grant = grantFor(run, parent, { tools, skills: skills ?? worker.skills });
  if (`${grant.skills}` !== `${worker.skills}`)
    return `${id} keeps its skills. Leave those out, or start a new worker.`;
  if ((pool ?? worker.pool) !== worker.pool || (tools && `${grant.tools}` !== `${worker.tools}`)) {
    return `${id} keeps its pool and its tools. Leave those out, or start a new worker.`;
  }
  return undefined;
}
