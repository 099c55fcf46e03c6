import {
  type Agent,
  type Answer,
  agentOf,
  CASCADE_KEY,
  type Command,
  committed,
  contextOf,
  limitsOf,
  lineage,
  modelOf,
  type Nanos,
  type Note,
  ownsGoal,
  RESULTS_FOLDER,
  type RecursiveTool,
  type Run,
  statusOf,
  stepLimit,
  type ToolName,
  type UnderLease,
  workersOf,
} from "@errand/protocol";
import { type Decision, Forbidden } from "./decision.ts";
import { delivery, mustReadFirst, overtaken } from "./delivery.ts";
import { chooseModel, type OutageOf } from "./fallback.ts";
import {
  end,
  finishChunk,
  finishWindingDown,
  finishWorker,
  halt,
  release,
  requeue,
  wake,
  windDown,
} from "./lifecycle.ts";
import { outputCap } from "./retries.ts";
import { grade } from "./review.ts";

/** An agent that kills every process that takes it must not go round for ever. */
const TAKEOVERS_MAX = 25;

const WORKERS_NAMED_MAX = 40;

const WRITERS: ToolName[] = ["write_file", "edit_file", "run_code"];

export function* claim(
  run: Run,
  { agent: id, holder, ticket }: Command<"claim">,
  outageOf: OutageOf = () => undefined,
): Decision<Answer<"claim">> {
  const agent = agentOf(run, id);
  if (agent.phase === "queued") {
    yield* chooseModel(run, agent, false, outageOf);
    yield { type: "agent.claimed", agent: id, epoch: agent.epoch + 1, holder, ticket };
  }
  if (agent.lease?.id !== ticket) return "halt";
  const { inputs, skills = [], memories: _memories, rules: _rules, ...plan } = run.plan;
  const workers = workersOf(agent);
  return {
    epoch: agent.epoch,
    role: agent.role,
    model: agent.model,
    cap: outputCap(agent),
    tools: agent.tools,
    skills: skills
      .filter(({ name }) => agent.skills.includes(name))
      .map(({ name, description }) => ({ name, description })),
    steps: stepLimit(run, agent),
    nanosLeft: nanosLeft(run, agent),
    rules: run.rules,
    context: contextOf(run, agent),
    summarizer: modelOf(agent, true),
    overflowed: agent.context.overflowed,
    needsPrompt: agent.needsPrompt,
    workers: {
      total: workers.length,
      latest: workers
        .slice(-WORKERS_NAMED_MAX)
        .map((worker) => ({ id: worker.id, status: statusOf(run, worker), task: worker.task })),
    },
    brief: agent.brief,
    forerunner: agent.delegations.get(CASCADE_KEY),
    scriptRefusal: ownsGoal(agent.role) ? run.reuse.refusal : undefined,
    rubric: agent.rubric,
    schema: agent.schema,
    workspace: [...agent.workspace],
    written: [...agent.written],
    // Not a copy, because the commit that carries this claim joins the list before the answer goes out.
    sheets: agent.commits,
    plan: { ...plan, limits: limitsOf(run, agent), ...(agent.rubric && { tools: undefined }) },
    inputs: plan.output?.changes && inputs,
    pool: agent.pool,
  };
}

export const limitOf = (run: Run, payer: Agent): Nanos =>
  payer.parent ? (payer.ceiling.nanos ?? Infinity) : run.limits.nanos;

/** What is only reserved counts as left, since most of it comes back. */
export function nanosLeft(run: Run, agent: Agent): Nanos {
  const left = lineage(agent).map((payer) => limitOf(run, payer) - committed(payer.family) + payer.family.reserved);
  return Math.max(0, Math.min(...left));
}

export const ownsLease = (agent: Agent, epoch: number): boolean => agent.phase === "leased" && agent.epoch === epoch;

/**
 * The first step of every command that is sent under a lease. It checks the epoch, and journals the notes that are new.
 * @param tool a tool that the agent must have for this command
 * @returns the agent, or undefined if the sender is fenced off
 */
export function* admit(run: Run, command: UnderLease, tool?: ToolName | RecursiveTool): Decision<Agent | undefined> {
  const agent = agentOf(run, command.agent);
  if (!ownsLease(agent, command.epoch)) return undefined;
  // A repeat that arrives after the next reply would look new, since a reply clears the keys of the calls before it.
  if (command.from + command.notes.length < agent.entriesAtReply) return undefined;
  if (tool && !agent.tools.includes(tool)) throw new Forbidden(`${agent.id} was not granted ${tool}.`);
  if (command.from > agent.entries) throw new Forbidden(`The transcript of ${agent.id} would have a gap.`);
  const notes = command.notes.slice(agent.entries - command.from);
  checkWrites(agent, notes);
  for (const note of notes) yield { ...note, agent: agent.id };
  return agent;
}

function checkWrites(agent: Agent, notes: Note[]): void {
  const edits = notes.flatMap((note) => (note.type === "context.edited" ? note.changes : []));
  if (edits.some(([path]) => !path.startsWith(RESULTS_FOLDER))) throw new Forbidden("A cut may save only results.");
  const answers = notes.filter((note) => note.type === "tool.answered");
  if (answers.length > agent.openCalls.length) throw new Forbidden(`${agent.id} has more results than calls.`);
  for (const [index, { changes }] of answers.entries()) {
    const called = agent.openCalls[index];
    const mayWrite = WRITERS.some((tool) => tool === called && agent.tools.includes(tool));
    if (!mayWrite && changes.some(([path]) => !path.startsWith(RESULTS_FOLDER))) {
      throw new Forbidden(`${agent.id} may not write files with ${called}.`);
    }
  }
}

export function* leave(run: Run, { exit, ...command }: Command<"leave">, now: number): Decision<"halt"> {
  if (exit.kind === "answer" && (run.plan.output || !ownsGoal(agentOf(run, command.agent).role))) {
    throw new Forbidden("Only the root agent of a task with no output has the last word.");
  }
  const isEarly = ["report", "answer"].includes(exit.kind) && mustReadFirst(run, agentOf(run, command.agent));
  // A report's last note is the result that says it was delivered.
  if (isEarly && exit.kind === "report" && command.notes.length > 0)
    command.notes = command.notes.with(-1, overtaken("report"));
  // The sender of a crash has no transcript to count from.
  if (exit.kind === "crash") command.from = agentOf(run, command.agent).entries;
  const agent = yield* admit(run, command, exit.kind === "report" ? "report" : undefined);
  if (!agent) return "halt";
  if (isEarly) {
    if (exit.kind === "answer") yield { ...delivery(agent), agent: agent.id };
    yield* requeue(run, agent);
    return "halt";
  }
  switch (exit.kind) {
    case "report":
      yield* finishWorker(run, agent, exit.report);
      break;
    case "answer":
      yield* end(run, { status: "unchecked", answer: exit.answer }, now);
      break;
    case "verdict":
      yield* grade(run, agent, exit.criteria, now);
      break;
    case "rows":
      if (agent.role !== "row") throw new Forbidden(`${agent.id} has no rows to answer.`);
      yield* finishChunk(run, agent, { file: exit.file });
      break;
    case "stuck":
      yield* halt(run, agent, { reason: "provider", detail: exit.detail }, now);
      break;
    case "repeating":
      yield* halt(run, agent, { reason: "repeating", detail: exit.detail }, now);
      break;
    case "policy":
      // Every other agent with that policy would fail too, so the whole run stops.
      yield* release(run, agent, "ended");
      yield* windDown(run, { reason: "policy", detail: exit.detail }, now);
      break;
    case "crash":
      yield* halt(run, agent, { reason: "interrupted", detail: exit.detail }, now);
      break;
    case "drain":
      yield* release(run, agent, "drained");
      yield* wake(run, agent);
      break;
  }
  return "halt";
}

/** Takes an agent from a process that has died, frozen or let go of its lease. */
export function* takeOver(run: Run, id: string, leaseId: string, now: number): Decision {
  const agent = agentOf(run, id);
  if (agent.lease?.id !== leaseId) return;
  yield* release(run, agent, "lost");
  if (agent.takeovers < TAKEOVERS_MAX) {
    yield* wake(run, agent);
  } else {
    const detail = `${TAKEOVERS_MAX} processes in a row were lost while running ${id}. Their logs may say why.`;
    yield* halt(run, agent, { reason: "interrupted", detail }, now);
  }
  yield* finishWindingDown(run, now);
}
