// Who gets in, and how often. Both are decided before a request's body is read.
import { timingSafeEqual } from "node:crypto";
import type { Token } from "@errand/app/gateway-settings";
import { digest } from "@errand/protocol";
import type { MiddlewareHandler } from "hono";
import { RateLimiterMemory, type RateLimiterRes } from "rate-limiter-flexible";
import { refuse } from "./problems.ts";

const WINDOW_SECONDS = 60;

export interface Admitted {
  Variables: { token: Token; operation: string };
}

export function admit(tokens: Token[]): MiddlewareHandler<Admitted> {
  const known = tokens.map((token) => ({
    token,
    hash: Buffer.from(digest(token.secret)),
    limiter: new RateLimiterMemory({ points: token.requestsPerMinute, duration: WINDOW_SECONDS }),
  }));
  return async (c, next) => {
    const given = Buffer.from(digest(c.req.header("Authorization")?.match(/^Bearer +(\S+)$/i)?.[1] ?? ""));
    // Every token is compared, so the time taken says nothing of any.
    const [match] = known.filter(({ hash }) => timingSafeEqual(hash, given));
    if (!match) {
      c.header("WWW-Authenticate", "Bearer");
      refuse(401, "The token is missing or unknown. Send the header `Authorization: Bearer TOKEN`.");
    }
    const { token, limiter } = match;
    c.set("token", token);
    await limiter.consume(token.name).catch(({ msBeforeNext }: RateLimiterRes) => {
      const seconds = Math.max(1, Math.ceil(msBeforeNext / 1000));
      c.header("Retry-After", `${seconds}`);
      refuse(429, `This token may make ${token.requestsPerMinute} requests a minute. Try again in ${seconds}s.`);
    });
    await next();
  };
}
