import {
  type Answer,
  type Asking,
  activeMs,
  type Command,
  describeClosedItem,
  type ExternalCall,
  type ExternalResult,
  itemId,
  type Response,
  type Run,
  UsageError,
} from "@errand/protocol";
import { resume } from "./control.ts";
import { breakDeadlock } from "./coordination.ts";
import { type Decision, Forbidden } from "./decision.ts";
import { admit } from "./leases.ts";
import { ask, release, wake } from "./lifecycle.ts";
import { signOff } from "./review.ts";
import { canMove } from "./waits.ts";

/** How often an idempotent call is started before a person is asked after all. */
const STARTS_MAX = 3;

export type Review = { problem: string } | { arguments: unknown; needsApproval: boolean };

const about = ({ agent, key }: ExternalCall): { agent: string; key: string } => ({ agent: agent.id, key });

export function* requestCall(run: Run, { key, request, ...command }: Command<"reach">): Decision<Answer<"reach">> {
  const agent = yield* admit(run, command);
  if (!agent) return "halt";
  const known = agent.external.get(key);
  if (known?.result) return known.result;

  const tool = request.kind === "question" ? "ask" : request.tool;
  const isUsers = run.plan.tools?.some(({ name }) => name === tool) ?? false;
  const isGranted =
    agent.role !== "judge" &&
    agent.tools.includes(tool) &&
    agent.openCalls[0] === tool &&
    isUsers === (request.kind === "tool");
  if (request.kind === "step" ? !run.plan.stepwise : !isGranted)
    throw new Forbidden(`${agent.id} may not call ${tool} now.`);
  yield { type: "call.requested", agent: agent.id, key, request };
  if (request.kind !== "tool") yield* ask(run, { agent: agent.id, key }, request);
  yield* release(run, agent, "parked");
  return "halt";
}

export function findCall(run: Run, agent: string, key: string): ExternalCall | undefined {
  return run.external.open.values().find((call) => call.agent.id === agent && call.key === key);
}

/** The arguments of a tool's earlier calls, which its `needsApproval` is given. */
export function earlierCalls(run: Run, tool: string): unknown[] {
  return run.external.reviewed.flatMap(({ request }) =>
    request.kind === "tool" && request.tool === tool ? [request.arguments] : [],
  );
}

/** @param earlier how many earlier calls the review saw. A review that missed a call is void. */
export function* review(run: Run, call: ExternalCall, found: Review, earlier: number): Decision {
  const { request } = call;
  if (call.phase !== "requested" || request.kind !== "tool") return;
  if ("problem" in found) return yield* finish(run, call, { text: `Error: ${found.problem}`, isError: true });
  if (earlierCalls(run, request.tool).length !== earlier) return;
  yield { type: "call.reviewed", ...about(call), arguments: found.arguments };
  if (found.needsApproval)
    yield* ask(run, about(call), { kind: "approval", tool: request.tool, arguments: found.arguments });
}

/** @returns the call as it was cleared, if the owner of this lease is to make it */
export function* startCall(
  run: Run,
  call: ExternalCall,
  guard: string,
  leaseId: string,
): Decision<{ arguments: unknown; isRetry: boolean } | undefined> {
  if (call.phase === "cleared" && !run.ended && !run.stopping)
    yield { type: "call.started", ...about(call), guard, ticket: leaseId };
  if (call.phase !== "started" || call.lease?.id !== leaseId || call.request.kind !== "tool") return undefined;
  return { arguments: call.request.arguments, isRetry: call.starts > 1 };
}

/**
 * Records a call's result, even if the call had been given up for lost. The real result is better than a person's
 * guess.
 */
export function* completeCall(run: Run, call: ExternalCall, result: ExternalResult): Decision {
  yield* finish(run, call, result);
  if (run.ended?.ending.status === "waiting") yield* resume(run, { limits: run.limits });
}

function* finish(run: Run, call: ExternalCall, result: ExternalResult): Decision {
  yield { type: "call.finished", ...about(call), result };
  yield* wake(run, call.agent);
}

/** A call was cut off. Unless it is idempotent, it is never made again. */
export function* loseCall(run: Run, call: ExternalCall, leaseId: string, detail: string): Decision {
  const { request, agent } = call;
  if (call.phase !== "started" || call.lease?.id !== leaseId || request.kind !== "tool") return;
  const isWanted = agent.external.get(call.key) === call;
  const isIdempotent = run.plan.tools?.some(({ name, idempotent }) => name === request.tool && idempotent) ?? false;
  const again = isWanted && isIdempotent && call.starts < STARTS_MAX;
  yield { type: "call.lost", ...about(call), detail, again };
  if (again) return;
  if (!isWanted) return yield* finish(run, call, { text: detail, isError: true });
  const question = `${detail} It is not made again. Did it take effect?`;
  yield* ask(run, about(call), { ...request, kind: "question", question, options: ["yes", "no"] });
}

export function* respond(run: Run, { item, response, ticket }: Command<"respond">, now: number): Decision<"done"> {
  if (run.external.responses.get(item)?.ticket === ticket) return "done";
  const call = run.external.open.values().find(({ asking }) => asking?.item === item);
  if (!call?.asking) throw new UsageError(`${describeClosedItem(run, item)} \`errand inbox\` lists those that wait.`);
  const result = resultOf(itemId(run.id, item), call.asking, response);
  yield { type: "person.responded", ...about(call), item, response, ticket };
  if (result) yield* finish(run, call, result);
  const ending = run.ended?.ending;
  if (ending?.status === "waiting" || (ending?.status === "stopped" && ending.reason === "interrupted"))
    yield* resume(run, { limits: run.limits });
  if (call.request.kind === "review") yield* signOff(run, call.agent, response, now);
  return "done";
}

/** What the model is told. Undefined when a call has been approved, and is yet to be made. */
function resultOf(id: string, { kind, tool }: Asking, { verb, text }: Response): ExternalResult | undefined {
  const reason = text ? ` Their reason: ${text}` : "";
  if (kind === "question" && tool) {
    const said = { approve: "yes", deny: `no${text ? ` (${text})` : ""}`, answer: text }[verb];
    return { text: `${tool} was cut off, so a person was asked whether it took effect. Their answer: ${said}` };
  }
  if (kind === "question") {
    if (verb === "approve") throw new UsageError(`${id} is a question. Use \`errand answer ${id} TEXT\`.`);
    return verb === "answer" ? { text } : { text: `The person declined to answer.${reason}`, isError: true };
  }
  // The model hears of a review through its submit's verdict.
  if (kind === "review" && verb !== "answer") return {};
  if (verb === "deny") return { text: `A person denied this call, so it did not run.${reason}`, isError: true };
  if (kind === "step") return verb === "answer" ? { text } : {};
  if (verb === "approve") return undefined;
  throw new UsageError(`${id} needs approval. Use \`errand approve ${id}\` or \`errand deny ${id}\`.`);
}

/**
 * Ends a run as "waiting" if only a person's response can move it. A waiting run has no clock running and needs no
 * process.
 */
export function* waitIfStalled(run: Run, now: number): Decision {
  yield* breakDeadlock(run);
  const { open } = run.external;
  if (run.ended || open.size === 0 || open.values().some(({ asking }) => !asking)) return;
  if (!canMove(run)) yield { type: "run.ended", ending: { status: "waiting" }, activeMs: activeMs(run, now) };
}
