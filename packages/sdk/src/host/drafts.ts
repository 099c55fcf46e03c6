// The library's `text` events. The host keeps nothing between calls, so the program carries the writers from page to page.
import { setTimeout as sleep } from "node:timers/promises";
import { type Bus, type Journal, readDrafts } from "@errand/bus";
import { clip, type Event, oneLine } from "@errand/protocol";
import type { Writers } from "../calls.ts";
import type { RunEvent } from "../types/index.d.ts";

const POLL_MS = 50;
const MESSAGE_LENGTH_MAX = 200;

const textEvent = (agent: string, offset: number, text: string, at: string): RunEvent => ({
  type: "text",
  at,
  agent,
  message: `${agent}: writes: ${oneLine(clip(text, MESSAGE_LENGTH_MAX))}`,
  text,
  offset,
});

/**
 * Notes which agents have a request in flight, and where.
 * @returns the end of a reply whose start has been given
 */
export function trackWriters(writers: Writers, event: Event, at: string): RunEvent[] {
  if (event.type === "agent.claimed") writers[event.agent] = { owner: event.holder, offset: 0 };
  if (event.type === "agent.released") delete writers[event.agent];
  const writer = "agent" in event ? writers[event.agent] : undefined;
  if (!writer) return [];
  if (event.type === "attempt.reserved")
    Object.assign(writer, { attempt: event.summary ? undefined : event.attempt, offset: 0 });
  if (event.type === "model.replied" || event.type === "model.failed") writer.attempt = undefined;
  const rest = event.type === "model.replied" && writer.offset > 0 && event.reply.text.slice(writer.offset);
  return rest ? [textEvent(event.agent, writer.offset, rest, at)] : [];
}

/** Waits for more text. It gives none if no reply is being written, or once the journal has grown past `after`. */
export async function nextTexts(
  bus: Bus,
  run: string,
  journal: Journal,
  after: number,
  writers: Writers,
): Promise<RunEvent[]> {
  const addresses = Object.entries(writers).flatMap(([agent, writer]) =>
    writer.attempt === undefined ? [] : { ...writer, attempt: writer.attempt, agent, writer },
  );
  while (addresses.length > 0) {
    await sleep(POLL_MS);
    if ((await journal.lastSequence()) !== after) break;
    const additions = await readDrafts(bus, run, addresses);
    for (const [{ writer }, text] of additions) writer.offset += text.length;
    const at = new Date().toISOString();
    if (additions.length > 0) return additions.map(([{ agent, offset }, text]) => textEvent(agent, offset, text, at));
  }
  return [];
}
