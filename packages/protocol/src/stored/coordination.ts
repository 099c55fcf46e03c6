import { z } from "zod";
import { Reported } from "./delegation.ts";

export const MESSAGE_CHARS_MAX = 8000;

/** `from` is an agent's id or, if the sender is a person, that person's name. */
export const Message = z.object({
  sender: z.enum(["person", "parent", "worker"]),
  from: z.string(),
  text: z.string(),
});
export type Message = z.infer<typeof Message>;

/**
 * What an agent waits for: the reports of "all" the workers, or of "any". With no workers it waits for a message. A
 * "stop" ends the workers first, and is the only wait that no message cuts short.
 */
export const Wait = z.object({ until: z.enum(["all", "any", "stop"]), workers: z.array(z.string()) });
export type Wait = z.infer<typeof Wait>;

export const WaitCause = z.enum(["reports", "message", "deadlock"]);
export type WaitCause = z.infer<typeof WaitCause>;

export const WaitResult = z.object({ cause: WaitCause, reports: z.array(Reported), running: z.array(z.string()) });
export type WaitResult = z.infer<typeof WaitResult>;
