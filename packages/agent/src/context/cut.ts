import type { ContextTurn, Cut } from "@errand/protocol";
import { z } from "zod";
import { bytesOf } from "./size.ts";

/** A policy has failed. The message follows the policy's name in a sentence, as in "threw: …". */
export class PolicyError extends Error {}

/** No summary can be made at this step. */
export class NoSummary extends Error {}

const REQUEST_BYTES_MAX = 32 * 2 ** 20;
const PARTED = "parts a call from its result. Keep each call with its `result`, or drop both";

const Call = z.object({
  name: z.string(),
  arguments: z.string(),
  result: z.string({ error: PARTED }),
  isError: z.boolean().optional(),
  images: z.array(z.object({ width: z.int().positive(), height: z.int().positive() })).optional(),
  file: z.string().optional(),
});

const Turns = z.array(
  z.discriminatedUnion(
    "role",
    [
      z.object({ role: z.literal("user"), text: z.string(), calls: z.never({ error: PARTED }).optional() }),
      z.object({ role: z.literal("assistant"), step: z.int().optional(), text: z.string(), calls: z.array(Call) }),
    ],
    { error: 'is not a turn. Give { role: "user", text }, or one that the policy was given' },
  ),
);

const Tool = z.object({
  name: z.string().regex(/^[\w-]{1,64}$/, "use up to 64 letters, digits, - and _"),
  description: z.string(),
  inputSchema: z.looseObject({ type: z.literal("object") }),
});

const Returned = z.object(
  { turns: Turns, tools: z.array(Tool).optional() },
  { error: "return { turns }, or undefined" },
);

function read<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  const [{ path, message } = { path: [], message: "" }] = error.issues;
  throw new PolicyError(
    `${what} what cannot be sent: ${[z.core.toDotPath(path), message].filter(Boolean).join(": ")}.`,
  );
}

export function readCut(returned: unknown): Cut | undefined {
  if (returned === undefined || returned === null) return undefined;
  const cut = read(Returned, returned, "returned");
  if (cut.turns.reduce((sum, turn) => sum + bytesOf(turn), 0) <= REQUEST_BYTES_MAX) return cut;
  throw new PolicyError(`returned more than ${REQUEST_BYTES_MAX / 2 ** 20} MB of turns, which no provider takes.`);
}

export const readTurns = (given: unknown): ContextTurn[] => read(Turns, given, "gave summarize");
