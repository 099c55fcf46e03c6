import { messageOf, UsageError } from "@errand/protocol";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";

export function missing(message: string): never {
  throw new HTTPException(404, { message });
}

/** Whatever goes wrong is answered with a sentence, which the page shows as it is. */
export function answerTo(error: Error, c: Context): Response {
  const status = error instanceof HTTPException ? error.status : error instanceof UsageError ? 400 : 500;
  return c.text(messageOf(error), status);
}
