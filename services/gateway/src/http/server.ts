import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import type { GatewaySettings } from "@errand/app/gateway-settings";
import { TokenAccess } from "@errand/app/token-access";
import { messageOf, UsageError } from "@errand/protocol";
import { packageVersion } from "@errand/stack/build";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { timeout } from "hono/timeout";
import type { GatewayContext } from "../context.ts";
import { type Admitted, admit } from "./admission.ts";
import { openApiDocument } from "./openapi.ts";
import { OPERATIONS } from "./operations.ts";
import { describe, problem, refuse } from "./problems.ts";

/** Long enough to read a long scan. A service waits out any outage of the bus, but a caller should get an answer. */
const ANSWER_WAIT_MS = 300_000;
/** Longer than the idle time of the usual load balancers, which would otherwise reuse a connection as it closes. */
const KEEP_ALIVE_MS = 65_000;
const DRAIN_WAIT_MS = 5000;
const DOCUMENT = "/openapi.json";

type ApiSettings = NonNullable<GatewaySettings["api"]> & { host: string };

function routesOf(gateway: GatewayContext, { tokens, maxBodyMb }: ApiSettings): Hono<Admitted> {
  const { session, log, metrics } = gateway;
  const document = openApiDocument(OPERATIONS, packageVersion());
  const routes = new Hono<Admitted>();
  routes.use(async (c, next) => {
    c.header("Cache-Control", "no-store");
    c.header("X-Content-Type-Options", "nosniff");
    await next();
    metrics.requests.inc({ operation: c.var.operation ?? "", status: c.res.status, token: c.var.token?.name ?? "" });
  });
  routes.get(DOCUMENT, (c) => c.json(document));
  routes.use(
    "/v1/*",
    admit(tokens),
    bodyLimit({
      maxSize: maxBodyMb * 2 ** 20,
      onError: () => refuse(413, `A request's body may have at most ${maxBodyMb} MB. Send fewer or smaller inputs.`),
    }),
    timeout(
      ANSWER_WAIT_MS,
      () =>
        new HTTPException(504, {
          message: "There is no answer yet. Repeat the request, with the same Idempotency-Key.",
        }),
    ),
  );
  for (const [path, operations] of Map.groupBy(OPERATIONS, ({ path }) => path.replace("{id}", ":id"))) {
    for (const { id, method, handle } of operations) {
      routes.on(method, path, (c) => {
        c.set("operation", id);
        if (!session.bus.isConnected) refuse(503, "The gateway has lost its connection to the bus. Try again.");
        return handle(c, new TokenAccess(gateway, c.var.token), gateway);
      });
    }
    const allowed = operations.map(({ method }) => method.toUpperCase()).join(", ");
    routes.all(path, (c) => {
      c.header("Allow", allowed);
      refuse(405, `This route takes only ${allowed}.`);
    });
  }
  routes.notFound((c) => problem(c, 404, `There is no such route. ${DOCUMENT} lists them.`));
  routes.onError((error, c) => {
    const [status, detail] = describe(error);
    if (status >= 500) log.error({ err: error, operation: c.var.operation }, "a request failed");
    return problem(c, status, detail);
  });
  return routes;
}

/** Serves the API. `done` settles once the gateway drains and the requests under way have been answered. */
export async function serveApi(
  gateway: GatewayContext,
  settings: ApiSettings,
): Promise<{ url: string; done: Promise<unknown> }> {
  const { host, port } = settings;
  const routes = routesOf(gateway, settings);
  // The adapter's own request cannot be copied, which `bodyLimit` does if a body's length is not stated.
  const listener = getRequestListener(
    ({ url, method, headers, body, signal }, bindings) =>
      routes.fetch(new Request(url, { method, headers, body, signal, duplex: "half" }), bindings),
    { overrideGlobalObjects: false },
  );
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  await once(server.listen({ host, port }), "listening").catch((cause: unknown) => {
    throw new UsageError(`Cannot serve the API: ${messageOf(cause)}. Choose another api.port or api.host.`, { cause });
  });
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;

  async function drain(): Promise<void> {
    if (!gateway.draining.aborted) await once(gateway.draining, "abort");
    const timer = setTimeout(() => server.closeAllConnections(), DRAIN_WAIT_MS);
    await once(server.close(), "close");
    clearTimeout(timer);
  }
  return { url, done: drain() };
}
