import type { Event } from "../stored/events.ts";
import { type ExternalResult, type InboxItem, itemId, type MadeCall } from "../stored/external.ts";
import { FETCH_TOOL } from "../web.ts";
import type { Agent, ExternalCall, ExternalState, Run } from "./state.ts";

export const newExternalState = (): ExternalState => ({
  open: new Set(),
  reviewed: [],
  items: 0,
  responses: new Map(),
});

type ExternalEvent = Exclude<Extract<Event, { type: `call.${string}` | `person.${string}` }>, { type: "call.kept" }>;

export function foldExternal({ external }: Run, agent: Agent, event: ExternalEvent, at: number): void {
  const { key } = event;
  if (event.type === "call.requested") {
    const blank = { starts: 0, lease: undefined, asking: undefined, result: undefined };
    const call: ExternalCall = { agent, key, request: event.request, phase: "requested", ...blank };
    agent.external.set(key, call);
    external.open.add(call);
    return;
  }
  const call = external.open.values().find((open) => open.agent === agent && open.key === key);
  if (!call) throw new Error(`${agent.id} has no open call ${key}.`);
  switch (event.type) {
    case "call.reviewed":
      if (call.request.kind === "tool") call.request = { ...call.request, arguments: event.arguments };
      call.phase = "cleared";
      external.reviewed.push(call);
      break;
    case "person.asked":
      if (call.phase !== "lost") call.phase = "asking";
      call.asking = { ...event.asking, item: event.item, at };
      external.items = event.item;
      break;
    case "person.responded":
      if (call.phase === "asking") call.phase = "cleared";
      if (call.starts === 0 && event.response.verb !== "approve")
        external.reviewed = external.reviewed.filter((other) => other !== call);
      call.asking = undefined;
      external.responses.set(event.item, { ...event.response, ticket: event.ticket, at });
      break;
    case "call.started":
      call.phase = "started";
      call.starts++;
      call.lease = { owner: event.guard, id: event.ticket };
      break;
    case "call.lost":
      call.phase = event.again ? "cleared" : "lost";
      break;
    case "call.finished":
      call.phase = "finished";
      call.asking = undefined;
      call.result = event.result;
      external.open.delete(call);
      break;
  }
}

/**
 * Drops the calls that a finished agent still waits for. A call that is under way stays, so that its result is
 * recorded.
 */
export function withdrawCalls({ external }: Run, agent: Agent): void {
  for (const call of agent.external.values()) if (call.phase !== "started") external.open.delete(call);
  agent.external.clear();
}

/** The calls of all agents to the user's tools, in order. What a person typed in a tool's place is no result. */
export function madeCalls({ external }: Run): MadeCall[] {
  return external.reviewed.flatMap(({ request, result }) =>
    request.kind === "tool"
      ? {
          tool: request.tool,
          arguments: request.arguments,
          result: result?.isError ? undefined : result?.file,
          path: result?.path,
        }
      : [],
  );
}

/** The calls to `fetch` that have ended, in order. */
export function fetchesOf({ external, plan }: Run): ({ url: string } & ExternalResult)[] {
  if (!plan.web) return [];
  return external.reviewed.flatMap(({ request, result }) =>
    request.kind === "tool" && request.tool === FETCH_TOOL && result
      ? { url: (request.arguments as { url: string }).url, ...result }
      : [],
  );
}

export function inboxOf(run: Run): InboxItem[] {
  return [...run.external.open].flatMap(({ agent, asking }) => {
    if (!asking) return [];
    const { item, at, ...asked } = asking;
    return { id: itemId(run.id, item), run: run.id, agent: agent.id, ...asked, askedAt: new Date(at).toISOString() };
  });
}

/** Whether a run has ended and has no call to a user's tool still under way. */
export const isAtRest = ({ ended, external }: Run): boolean =>
  ended !== undefined && !external.open.values().some(({ phase }) => phase === "started");
