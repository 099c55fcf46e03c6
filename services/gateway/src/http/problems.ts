import { STATUS_CODES } from "node:http";
import { Denial } from "@errand/app/token-access";
import { BusError } from "@errand/bus";
import { clip, UsageError } from "@errand/protocol";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";

const DETAIL_LENGTH_MAX = 4000;
const DENIALS = { forbidden: 403, missing: 404, conflict: 409, "reused-key": 422 } as const;

export function refuse(status: ContentfulStatusCode, message: string): never {
  throw new HTTPException(status, { message });
}

/** An unforeseen error may hold anything, so its message is kept from the caller. */
export function describe(error: Error): [status: ContentfulStatusCode, detail: string] {
  if (error instanceof HTTPException) return [error.status, error.message];
  if (error instanceof UsageError) return [error instanceof Denial ? DENIALS[error.kind] : 400, error.message];
  if (error instanceof BusError) return [503, "The gateway cannot reach errand's other services. Try again."];
  return [500, "The request failed. The gateway's log has the cause."];
}

/** An answer in the form of RFC 9457. */
export function problem(c: Context, status: ContentfulStatusCode, detail: string): Response {
  const body = { type: "about:blank", title: STATUS_CODES[status], status, detail: clip(detail, DETAIL_LENGTH_MAX) };
  return c.json(body, status, { "Content-Type": "application/problem+json" });
}
