import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";

/**
 * The port is free to vary, since a tunnel may change it. Any other host name could be rebound by DNS, and is refused.
 */
const LOCAL_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

export const strictHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    // With no policy allowed, the browser refuses to turn any string into markup.
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: ["'none'"],
  },
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

const hashOf = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Every request must carry the token. It is never a cookie, which a browser would send to every other local port. */
export function authenticate(token: string): MiddlewareHandler {
  return async (c, next) => {
    c.header("Cache-Control", "no-store");
    const { host = "", origin, authorization } = c.req.header();
    if (!LOCAL_HOST.test(host)) return c.text("The console answers only to 127.0.0.1 and localhost.", 403);
    if (origin !== undefined && origin !== `http://${host}`) {
      return c.text("The console answers only to its own page.", 403);
    }
    const given = authorization?.replace(/^Bearer /, "") ?? c.req.query("token") ?? "";
    if (!timingSafeEqual(hashOf(given), hashOf(token))) {
      return c.text(
        "This link lacks the console's token, or has an old one. Open the one that `errand console` printed.",
        401,
      );
    }
    return next();
  };
}
