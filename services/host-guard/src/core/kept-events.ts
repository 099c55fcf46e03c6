import { type Agent, accountOf, agentOf, type Event, isEntry, type Plan, type Reply, type Run } from "@errand/protocol";
import type { BranchPoint } from "./branch-point.ts";
import { rootGrant } from "./start.ts";

/** The answers to `llm()` calls are in the records of their cells, so their agents are not needed. */
export const isKept = ({ role }: Agent): boolean => role !== "judge" && role !== "llm";

/** The agents, their transcripts and their reports, under the new run's grant. No judge and no money is kept. */
export function* keptEvents(plan: Plan, { state: old, events }: BranchPoint, needsPrompt: boolean): Generator<Event> {
  const grant = rootGrant(plan);
  const calls = new Map(old.external.reviewed.map((call) => [`${call.agent.id} ${call.key}`, call]));
  const { authors, withdrawn } = readSwitches(old, events);
  const keepsSignature = ({ parent, pool }: Agent, event: Event): boolean => {
    const model = plan.lineup.pools.find(({ name }) => name === pool)?.model ?? plan.lineup.parent;
    return authors.get(event) === accountOf(model) && (parent !== undefined || !needsPrompt);
  };
  for (const event of events) {
    if (event.type === "run.reanchored") yield event;
    if (!("agent" in event)) continue;
    const agent = agentOf(old, event.agent);
    if (!isKept(agent)) continue;
    switch (event.type) {
      case "agent.created": {
        const tools = event.tools.filter((tool) => tool === "report" || grant.tools.includes(tool));
        const skills = event.skills?.filter((name) => grant.skills?.includes(name));
        yield { ...event, ...(agent.parent ? { tools, skills } : grant) };
        break;
      }
      case "call.reviewed": {
        const call = calls.get(`${agent.id} ${event.key}`);
        if (!call?.starts) break;
        const { key, request, starts, result } = call;
        yield { type: "call.kept", agent: agent.id, key, request, starts, result };
        break;
      }
      case "agent.briefed":
      case "agent.reported":
      case "agent.cancelled":
      case "wait.ended":
      case "call.kept":
        yield event;
        break;
      default:
        if (isEntry(event) && !withdrawn.has(event)) yield keepsSignature(agent, event) ? event : unsigned(event);
    }
  }
}

/**
 * A switch of models is not kept, since the new run has its own models. So this finds the account of the model that each
 * agent had at each entry, and the entries that go with the switches: the advice of a request that was then made afresh.
 */
function readSwitches(old: Run, events: Event[]): { authors: Map<Event, string>; withdrawn: Set<Event> } {
  const [authors, withdrawn] = [new Map<Event, string>(), new Set<Event>()];
  const later = new Map<string, { account: string; isSwitchNext: boolean }>();
  for (const event of events.filter(isEntry).reverse()) {
    const agent = later.get(event.agent) ?? {
      account: accountOf(agentOf(old, event.agent).model),
      isSwitchNext: false,
    };
    later.set(event.agent, agent);
    authors.set(event, agent.account);
    if (event.type === "model.switched" || (event.type === "agent.advised" && agent.isSwitchNext)) withdrawn.add(event);
    if (event.type !== "model.switched") agent.isSwitchNext &&= event.type === "context.summarized";
    else if (!event.summary) Object.assign(agent, { account: event.from.account, isSwitchNext: true });
  }
  return { authors, withdrawn };
}

/** Drops what only the old model can take back, such as signed reasoning. */
function unsigned(event: Event): Event {
  const plain = ({ native: _, ...reply }: Reply): Reply => reply;
  if (event.type === "model.replied") return { ...event, reply: plain(event.reply) };
  if (event.type !== "context.edited") return event;
  const pieces = event.pieces.map((piece) => ("reply" in piece ? { ...piece, reply: plain(piece.reply) } : piece));
  return { ...event, pieces };
}
