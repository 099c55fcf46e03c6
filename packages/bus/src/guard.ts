import { setImmediate } from "node:timers/promises";
import {
  type Answer,
  COMMANDS,
  type Command,
  type CommandName,
  messageOf,
  RunId,
  SUBJECTS,
  UsageError,
} from "@errand/protocol";
import type { Msg } from "@nats-io/transport-node";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { decodeMessage, encodeMessage, parse } from "./codec.ts";
import { type Bus, BusError, nobodyListens, Refusal } from "./connection.ts";

const GuardId = z.string().regex(/^[\w-]+$/);
const Request = z.object({ run: RunId, command: z.unknown() });
const Response = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("answer"), guard: GuardId, answer: z.unknown() }),
  z.object({ kind: z.literal("redirect"), guard: GuardId }),
  z.object({ kind: z.literal("usage"), message: z.string(), at: z.array(z.union([z.string(), z.int()])).optional() }),
  z.object({ kind: z.enum(["refusal", "unavailable"]), message: z.string() }),
]);
type Response = z.infer<typeof Response>;

/** Reaches whichever guard NATS picks. */
const ANY = "any";
const TIMEOUT_FIRST_MS = 1500;
const TIMEOUT_MAX_MS = 8000;
/** Enough to fill a busy run's next commit while its last commit is being appended. */
const COMMANDS_AT_ONCE = 256;

/** The guard that last had each run. A wrong entry costs one more trip. */
const guards = new LRUCache<string, string>({ max: 10_000 });

let turn: Promise<void> | undefined;

/** Commands that are ready in one turn of the event loop leave together, in one write to the socket. */
function endOfTurn(): Promise<void> {
  turn ??= setImmediate().then(() => {
    turn = undefined;
  });
  return turn;
}

/**
 * Sends a command to the run's guard, again and again if need be, and gives its answer.
 * @param firstTimeoutMs for a command that is known to take long
 */
export async function askGuard<Name extends CommandName>(
  bus: Bus,
  run: string,
  name: Name,
  command: Command<Name>,
  firstTimeoutMs = TIMEOUT_FIRST_MS,
): Promise<Answer<Name>> {
  const { sender, command: commandSchema, answer: answerSchema } = COMMANDS[name];
  const encoded = await encodeMessage(bus, run, { run, command: parse<unknown>(commandSchema, command) });
  // The timeout starts short, so that a lost answer is noticed soon. It then grows, so that a slow guard is not buried
  // in repeats.
  let timeout = firstTimeoutMs;

  async function send(guard: string): Promise<Response> {
    const request = (): Promise<Msg> => bus.nats.request(SUBJECTS.guard(sender, name, guard), encoded, { timeout });
    try {
      return await decodeMessage(bus, Response, await bus.inWindow("host-guard", request, COMMANDS_AT_ONCE));
    } catch (error) {
      guards.delete(run);
      if (nobodyListens(error)) throw new Error("none is on the bus. Start one with `errand serve host-guard`");
      timeout = Math.min(1.5 * timeout, TIMEOUT_MAX_MS);
      throw error;
    }
  }

  await endOfTurn();
  return bus.persist("reach the host-guard", async () => {
    let response = await send(guards.get(run) ?? ANY);
    if (response.kind === "redirect") response = await send(response.guard);
    switch (response.kind) {
      case "answer":
        guards.set(run, response.guard);
        return parse<unknown>(answerSchema, response.answer) as Answer<Name>;
      case "redirect":
        throw new Error("the guards do not yet agree which of them has this run");
      case "usage":
        throw new UsageError(response.message, { at: response.at });
      case "refusal":
        throw new Refusal(response.message);
      case "unavailable":
        throw new Error(response.message);
    }
  });
}

export type GuardRequest = { [Name in CommandName]: { name: Name; command: Command<Name> } }[CommandName];

export interface Guard {
  id: string;
  /** The guard that should have a run. */
  ownerOf(run: string): string;
  /** After a `BusError` the sender tries again. Any other error would only happen again, so it is a refusal. */
  handle(run: string, request: GuardRequest): Promise<unknown>;
  onError(error: unknown): void;
}

/** @returns a function that stops serving, and waits for the answers under way */
export function serveGuard(bus: Bus, { id, ownerOf, handle, onError }: Guard): () => Promise<void> {
  const answering = new Set<Promise<void>>();

  async function respond(name: CommandName, message: Msg): Promise<Uint8Array | string> {
    try {
      const { run, command } = await decodeMessage(bus, Request, message);
      const owner = ownerOf(run);
      if (owner !== id) return JSON.stringify({ kind: "redirect", guard: owner } satisfies Response);
      const request = { name, command: parse<unknown>(COMMANDS[name].command, command) } as GuardRequest;
      return await encodeMessage(bus, run, {
        kind: "answer",
        guard: id,
        answer: await handle(run, request),
      } satisfies Response);
    } catch (error) {
      if (!(error instanceof UsageError)) onError(error);
      return JSON.stringify(responseTo(error));
    }
  }

  const subscriptions = (Object.keys(COMMANDS) as CommandName[]).flatMap((name) =>
    [ANY, id].map((guard) =>
      bus.nats.subscribe(SUBJECTS.guard(COMMANDS[name].sender, name, guard), {
        queue: "host-guard",
        callback(error, message) {
          if (error) return onError(error);
          const answered: Promise<void> = respond(name, message)
            .then((response) => void message.respond(response))
            .catch(onError)
            .finally(() => answering.delete(answered));
          answering.add(answered);
        },
      }),
    ),
  );
  return async () => {
    for (const subscription of subscriptions) subscription.unsubscribe();
    await Promise.all(answering);
  };
}

function responseTo(error: unknown): Response {
  if (error instanceof UsageError) return { kind: "usage", message: error.message, at: error.at && [...error.at] };
  return { kind: error instanceof BusError ? "unavailable" : "refusal", message: messageOf(error) };
}
