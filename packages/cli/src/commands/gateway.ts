import { type App, Session } from "@errand/app";
import { standingNeeds } from "@errand/app/operate";
import { requireSettings, runGateway } from "@errand/gateway";

/** `errand serve gateway`. On the home's stack, the command also has the other services started. */
export async function serveGateway(app: App, flags: { host?: string; port?: number }): Promise<number> {
  const settings = await requireSettings(app);
  await using session = app.remote ? undefined : await Session.open(app, { carryOn: true });
  await session?.provide(await standingNeeds(app, await app.loadConfig(), settings));
  await runGateway(app, settings, flags);
  return 0;
}
