import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type App, Session } from "@errand/app";
import { messageOf, UsageError } from "@errand/protocol";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { actions } from "./actions.ts";
import { authenticate, strictHeaders } from "./auth.ts";
import { Connection } from "./connection.ts";
import { answerTo } from "./problems.ts";
import { queries } from "./queries.ts";
import { ReadModel } from "./read-model.ts";
import { results } from "./results.ts";
import { shell, toPage } from "./shell.ts";

const LOOPBACK = "127.0.0.1";

export interface ConsoleOptions {
  /** 0 for any port that is free. */
  port: number;
  /** The folder that holds the page's script and styles. */
  bundles: string;
}

/** Serves the console on loopback. The `url` holds a token that is valid until the console ends. */
export async function serveConsole(
  app: App,
  { port, bundles }: ConsoleOptions,
): Promise<{ url: string } & AsyncDisposable> {
  const token = randomBytes(24).toString("hex");
  const connection = new Connection(await Session.open(app));
  const model = new ReadModel(connection);
  const routes = new Hono()
    .use(strictHeaders, authenticate(token))
    .route("/", shell(bundles, token))
    .route("/api", queries(model))
    .route("/api", results(app, model))
    .route("/api", actions(app, model))
    .notFound((c) => toPage(c, token))
    .onError(answerTo);

  const server = createServer(getRequestListener(routes.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, LOOPBACK), "listening").catch(async (cause: unknown) => {
    await connection[Symbol.asyncDispose]();
    throw new UsageError(`Cannot serve the console: ${messageOf(cause)}. Choose another --port.`, { cause });
  });
  // The list is read while the person is still reaching for the link.
  model.runs().catch(() => {});
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`,
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await once(server, "close");
      await connection[Symbol.asyncDispose]();
    },
  };
}
