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
import { z } from "zod";
import { type Bus, Refusal } from "./connection.ts";
import { parse, seal, unseal } from "./envelope.ts";

const Request = z.object({ run: RunId, command: z.unknown() });
const Response = z.union([
  z.object({ usageError: z.string(), at: z.array(z.union([z.string(), z.int()])).optional() }),
  z.object({ refusal: z.string() }),
  z.object({ unavailable: z.string() }),
  z.object({ answer: z.unknown() }),
]);
type Response = z.infer<typeof Response>;

/** A lost answer is noticed soon; a guard that is only slow is not buried in repeats. */
const timeoutMs = (timeouts: number): number => Math.min(2000 * 2 ** timeouts, 16_000);

/** Sends a command to the guard, again and again if need be, and gives its answer. */
export async function askGuard<Name extends CommandName>(
  bus: Bus,
  run: string,
  name: Name,
  command: Command<Name>,
): Promise<Answer<Name>> {
  const { sender, command: commandSchema, answer: answerSchema } = COMMANDS[name];
  const sealed = await seal(bus, run, { run, command: parse<unknown>(commandSchema, command) });
  const began = Date.now();
  return bus.persist("reach the host-guard", async () => {
    const timeout = timeoutMs(Math.floor((Date.now() - began) / 4000));
    const message = await bus.nats.request(SUBJECTS.guard(sender, name), sealed, { timeout });
    const response = await unseal(bus, Response, message);
    if ("usageError" in response) throw new UsageError(response.usageError, { at: response.at });
    if ("refusal" in response) throw new Refusal(response.refusal);
    if ("unavailable" in response) throw new Error(response.unavailable);
    return parse<unknown>(answerSchema, response.answer) as Answer<Name>;
  });
}

export type GuardHandler = <Name extends CommandName>(
  run: string,
  name: Name,
  command: Command<Name>,
) => Promise<Answer<Name>>;

/**
 * Serves the guard's commands. A handler's `UsageError` or `Refusal` goes back to the sender as such; after any other
 * error the sender tries again.
 * @returns a function that stops serving, and waits for the answers under way
 */
export function serveGuard(bus: Bus, handle: GuardHandler, onError: (error: unknown) => void): () => Promise<void> {
  const answering = new Set<Promise<void>>();

  async function respond(name: CommandName, message: Msg): Promise<Uint8Array> {
    try {
      const { run, command } = await unseal(bus, Request, message);
      const parsed = parse<unknown>(COMMANDS[name].command, command) as Command<CommandName>;
      return await seal(bus, run, { answer: await handle(run, name, parsed) } satisfies Response);
    } catch (error) {
      if (!(error instanceof UsageError)) onError(error);
      return Buffer.from(JSON.stringify(responseTo(error)));
    }
  }

  const subscriptions = (Object.keys(COMMANDS) as CommandName[]).map((name) =>
    bus.nats.subscribe(SUBJECTS.guard(COMMANDS[name].sender, name), {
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
  );
  return async () => {
    for (const subscription of subscriptions) subscription.unsubscribe();
    await Promise.all(answering);
  };
}

function responseTo(error: unknown): Response {
  if (error instanceof UsageError) return { usageError: error.message, at: error.at && [...error.at] };
  return error instanceof Refusal ? { refusal: error.message } : { unavailable: messageOf(error) };
}
