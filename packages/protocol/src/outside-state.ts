import type { Event } from "./events.ts";
import {
  type Asking,
  type InboxItem,
  itemId,
  type OutsideRequest,
  type OutsideResult,
  type Response,
} from "./outside.ts";
import type { Agent, Run } from "./state.ts";

/** A request of an agent's that the guard or a person must see to. */
export interface OutsideCall {
  agent: Agent;
  key: string;
  request: OutsideRequest;
  /** "cleared" may start. "lost" had started, and nobody knows how it ended. */
  phase: "requested" | "asking" | "cleared" | "started" | "lost" | "finished";
  starts: number;
  claim: { guard: string; ticket: string } | undefined;
  asking: (Asking & { item: number; at: number }) | undefined;
  result: OutsideResult | undefined;
}

export interface OutsideState {
  /** Those that are not finished. */
  open: Set<OutsideCall>;
  /** Each call to a user's tool that has passed review and was not denied. */
  reviewed: OutsideCall[];
  /** How often a person has been asked, and the response to each item that has had one. */
  items: number;
  responses: Map<number, Response & { ticket: string; at: number }>;
}

export const newOutsideState = (): OutsideState => ({ open: new Set(), reviewed: [], items: 0, responses: new Map() });

type OutsideEvent = Extract<Event, { type: `call.${string}` | `person.${string}` }>;

export function foldOutside({ outside }: Run, agent: Agent, event: OutsideEvent, at: number): void {
  const { key } = event;
  if (event.type === "call.requested") {
    const blank = { starts: 0, claim: undefined, asking: undefined, result: undefined };
    const call: OutsideCall = { agent, key, request: event.request, phase: "requested", ...blank };
    agent.outside.set(key, call);
    outside.open.add(call);
    return;
  }
  const call = outside.open.values().find((open) => open.agent === agent && open.key === key);
  if (!call) throw new Error(`${agent.id} has no open call ${key}.`);
  switch (event.type) {
    case "call.reviewed":
      if (call.request.kind === "tool") call.request = { ...call.request, arguments: event.arguments };
      call.phase = "cleared";
      outside.reviewed.push(call);
      break;
    case "person.asked":
      if (call.phase !== "lost") call.phase = "asking";
      call.asking = { ...event.asking, item: event.item, at };
      outside.items = event.item;
      break;
    case "person.responded":
      if (call.phase === "asking") call.phase = "cleared";
      if (call.starts === 0 && event.response.verb !== "approve")
        outside.reviewed = outside.reviewed.filter((other) => other !== call);
      call.asking = undefined;
      outside.responses.set(event.item, { ...event.response, ticket: event.ticket, at });
      break;
    case "call.started":
      call.phase = "started";
      call.starts++;
      call.claim = { guard: event.guard, ticket: event.ticket };
      break;
    case "call.lost":
      call.phase = event.again ? "cleared" : "lost";
      break;
    case "call.finished":
      call.phase = "finished";
      call.asking = undefined;
      call.result = event.result;
      outside.open.delete(call);
      break;
  }
}

/** Drops what an agent whose work is over still waits for. A call that is under way stays, so that its end is recorded. */
export function withdrawCalls({ outside }: Run, agent: Agent): void {
  for (const call of agent.outside.values()) if (call.phase !== "started") outside.open.delete(call);
  agent.outside.clear();
}

export function inboxOf(run: Run): InboxItem[] {
  return [...run.outside.open].flatMap(({ agent, asking }) => {
    if (!asking) return [];
    const { item, at, ...asked } = asking;
    return { id: itemId(run.id, item), run: run.id, agent: agent.id, ...asked, askedAt: new Date(at).toISOString() };
  });
}

/** A run that has ended may still have a call to see to its end. */
export const isAtRest = ({ ended, outside }: Run): boolean =>
  ended !== undefined && !outside.open.values().some(({ phase }) => phase === "started");
