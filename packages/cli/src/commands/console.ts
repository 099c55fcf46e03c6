import { once } from "node:events";
import type { Client } from "@errand/client";
import { serveConsole } from "@errand/console";
import { BUILD } from "../build.ts";
import { rebuildRequest } from "../requests.ts";
import { remoteAddress, Session } from "../session.ts";
import { Home } from "../stack/home.ts";
import { provideFor } from "../starting.ts";
import { print, tell } from "../view/terminal.ts";
import { whoAmI } from "./inbox.ts";

/** `errand console` */
export async function serve({
  json,
  port = 0,
  config,
}: {
  json?: boolean;
  port?: number;
  config?: string;
}): Promise<number> {
  const stopped = Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
  await using reading = new Reading(await Session.open());
  await using server = await serveConsole({
    port,
    bundles: BUILD,
    person: whoAmI(),
    client: () => reading.client(),
    rebuildRequest,
    async provideFor(plan) {
      // A session that has asked for services would bring the stack back after `errand down`, so this one is brief.
      await using session = await Session.open();
      return await provideFor(session, plan, config);
    },
  });
  if (json) print(JSON.stringify({ url: server.url }));
  else print(`The console is at ${server.url}`);
  tell("Whoever has this link on this machine can read and steer your runs. Ctrl-C ends it, and leaves them running.");
  await stopped;
  return 0;
}

/** A session that never starts a stack again, but follows the home's to another port. */
class Reading implements AsyncDisposable {
  private session: Session;
  private readonly home = remoteAddress() ? undefined : new Home();
  private port = this.home?.natsState()?.port;

  constructor(session: Session) {
    this.session = session;
  }

  async client(): Promise<Client> {
    const { home, session } = this;
    const port = session.bus.isConnected ? this.port : home?.natsState()?.port;
    if (port !== this.port && home?.isSupervised) {
      this.port = port;
      this.session = await Session.open();
      await session[Symbol.asyncDispose]();
    }
    return this.session.client;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.session[Symbol.asyncDispose]();
  }
}
