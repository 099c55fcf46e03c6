import { FileRef, messageOf, parseExactly, RunId } from "@errand/protocol";
import { z } from "zod";
import { Blobs, MESSAGE_BYTES_MAX } from "./blobs.ts";
import { type Bus, Refusal } from "./connection.ts";

/** A message does not fit its schema, perhaps because a newer errand wrote it. */
export class Unreadable extends Refusal {}

const Spilled = z.object({ run: RunId, spilled: FileRef });

/**
 * Encodes a message as JSON. A message that is too large for NATS is stored among its run's files, and a reference is
 * sent instead (a claim check).
 */
export async function encodeMessage(bus: Bus, run: string, message: object): Promise<Uint8Array> {
  const json = JSON.stringify(message);
  const bytes = Buffer.from(json);
  if (bytes.length <= MESSAGE_BYTES_MAX) return bytes;
  return Buffer.from(JSON.stringify({ run, spilled: await new Blobs(bus, run).put(json) }));
}

export async function decodeMessage<T>(bus: Bus, schema: z.ZodType<T>, encoded: { string(): string }): Promise<T> {
  const message = parseJson(encoded.string());
  if (typeof message !== "object" || message === null || !("spilled" in message)) return parse(schema, message);
  const { run, spilled } = parse(Spilled, message);
  return parse(schema, parseJson(await new Blobs(bus, run).get(spilled)));
}

export function parse<T>(schema: z.ZodType<T>, message: unknown): T {
  const { success, data, error } = schema.safeParse(message);
  if (success) return data;
  const problem = z.prettifyError(error).replaceAll(/\s*\n\s*/g, " ");
  throw new Unreadable(`A message on the bus is malformed, or from a newer errand: ${problem}`);
}

function parseJson(text: string): unknown {
  try {
    // A call's arguments may hold a number that a double would round.
    return parseExactly(text);
  } catch (cause) {
    throw new Refusal(`A message on the bus is not JSON: ${messageOf(cause)}`, { cause });
  }
}
