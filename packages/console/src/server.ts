import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, UsageError } from "@errand/client";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { actions } from "./actions.ts";
import { gate, strictHeaders } from "./gate.ts";
import type { Host } from "./host.ts";
import { answerTo } from "./problems.ts";
import { queries } from "./queries.ts";
import { shell, toPage } from "./shell.ts";
import { Watch } from "./watch.ts";

const LOOPBACK = "127.0.0.1";

/** Serves the console on loopback. Its `url` holds a token that lasts as long as it does. */
export async function serveConsole(host: Host): Promise<{ url: string } & AsyncDisposable> {
  const token = randomBytes(24).toString("hex");
  const watch = new Watch(host);
  const app = new Hono()
    .use(strictHeaders, gate(token))
    .route("/", shell(host.bundles, token))
    .route("/api", queries(watch, host))
    .route("/api", actions(watch, host))
    .notFound((c) => toPage(c, token))
    .onError(answerTo);

  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(host.port, LOOPBACK), "listening").catch((cause: unknown) => {
    throw new UsageError(`Cannot serve the console: ${messageOf(cause)}. Choose another --port.`, { cause });
  });
  // The list is read while the person is still reaching for the link.
  watch.runs().catch(() => {});
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`,
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
