import { z } from "zod";
import { oneLine } from "./display.ts";
import { describeEvent } from "./state/narration.ts";
import { RunSummary } from "./state/summary.ts";
import { Report } from "./stored/delegation.ts";
import type { Event } from "./stored/events.ts";
import { InboxItem, itemId } from "./stored/external.ts";
import { toUsd } from "./stored/money.ts";
import { clip } from "./text.ts";

const MESSAGE_LENGTH_MAX = 200;

const ofRun = z.object({ at: z.string(), message: z.string() });
const ofAgent = ofRun.extend({ agent: z.string() });

/** An event as the library and the HTTP API give it. Its fields are public. */
export const RunEvent = z.discriminatedUnion("type", [
  ofRun.extend({ type: z.enum(["started", "resumed"]) }),
  ofRun.extend({
    type: z.literal("ended"),
    status: RunSummary.shape.status.exclude(["running"]),
    reason: z.string().nullable(),
  }),
  ofAgent.extend({ type: z.literal("delegated"), task: z.string() }),
  ofAgent.extend({
    type: z.literal("replied"),
    text: z.string(),
    calls: z.array(z.object({ name: z.string(), arguments: z.string() })),
  }),
  ofAgent.extend({ type: z.literal("charged"), usd: z.number() }),
  ofAgent.extend({ type: z.literal("switched"), from: z.string(), to: z.string() }),
  ofAgent.extend({ type: z.literal("reported"), status: Report.shape.status, summary: z.string() }),
  ofAgent.extend({ type: z.literal("judged"), passed: z.boolean(), problems: z.array(z.string()) }),
  ofAgent.extend({ type: z.literal("asked"), item: InboxItem }),
]);
export type RunEvent = z.infer<typeof RunEvent>;

/** A public event is a plainer view of one journal event, and most journal events have none. */
export function publicEvent(run: string, event: Event, at: string): RunEvent | undefined {
  const agent = "agent" in event ? event.agent : "";
  const said = oneLine(clip(describeEvent(event), MESSAGE_LENGTH_MAX));
  const ofRun = { at, message: said };
  const ofAgent = { at, agent, message: `${agent}: ${said}` };
  switch (event.type) {
    case "run.started":
      return { type: "started", ...ofRun };
    case "run.resumed":
      return { type: "resumed", ...ofRun };
    case "run.ended": {
      const { ending } = event;
      return { type: "ended", ...ofRun, status: ending.status, reason: "reason" in ending ? ending.reason : null };
    }
    case "agent.briefed":
      return { type: "delegated", ...ofAgent, task: event.brief.task };
    case "model.replied": {
      const calls = event.reply.calls.map(({ name, arguments: written }) => ({ name, arguments: written }));
      return { type: "replied", ...ofAgent, text: event.reply.text, calls };
    }
    case "attempt.settled":
      return event.usage && { type: "charged", ...ofAgent, usd: toUsd(event.nanos) };
    case "model.switched":
      return { type: "switched", ...ofAgent, from: event.from.name, to: event.to.name };
    case "agent.reported":
      return { type: "reported", ...ofAgent, status: event.report.status, summary: event.report.summary };
    case "candidate.judged": {
      const { mode, verdict } = event;
      if (mode !== "submit" || verdict.kind === "broken") return undefined;
      const passed = verdict.kind === "passed";
      return { type: "judged", ...ofAgent, passed, problems: passed ? [] : verdict.problems };
    }
    case "person.asked":
      return {
        type: "asked",
        ...ofAgent,
        item: { id: itemId(run, event.item), run, agent, ...event.asking, askedAt: at },
      };
    default:
      return undefined;
  }
}
