import type { RunHandle } from "@errand/app";
import { followEvents, hasEventsAfter } from "@errand/app/watch/events";
import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import type { GatewayContext } from "../context.ts";

/** Proxies close a connection that is silent for long. */
const KEEP_ALIVE_MS = 15_000;

/** A run's events as server-sent events. An event's id is its commit's sequence and its index in that commit. */
export async function streamEvents(
  c: Context,
  { session, draining, log }: GatewayContext,
  run: RunHandle,
  lastId: string | undefined,
): Promise<Response> {
  const [sequence = 0, index = 0] = lastId ? lastId.split("-").map(Number) : [];
  const after = { sequence, index };
  // Only this answer keeps an EventSource from connecting again for ever.
  if (lastId && !(await hasEventsAfter(session.bus, run, after))) return c.body(null, 204);
  c.header("X-Accel-Buffering", "no");
  return streamSSE(c, async (stream) => {
    const left = new AbortController();
    stream.onAbort(() => left.abort());
    const keepAlive = setInterval(() => void stream.write(":\n\n"), KEEP_ALIVE_MS);
    try {
      const signal = AbortSignal.any([left.signal, c.req.raw.signal, draining]);
      for await (const { position, event } of followEvents(session.bus, run, after, signal))
        await stream.writeSSE({
          id: `${position.sequence}-${position.index}`,
          event: event.type,
          data: JSON.stringify(event),
        });
    } catch (error) {
      log.error({ run: run.id, err: error }, "a stream of events broke off");
    } finally {
      clearInterval(keepAlive);
    }
  });
}
