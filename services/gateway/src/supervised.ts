// The gateway of the embedded stack. It reports to the supervisor, and exits when the supervisor does.
import { App } from "@errand/app";
import { messageOf } from "@errand/protocol";
import type { GatewayReport } from "@errand/stack/control";
import { requireSettings, runGateway } from "./index.ts";

const report = (message: GatewayReport): Promise<unknown> => new Promise((resolve) => process.send?.(message, resolve));

process.on("disconnect", () => process.exit(1));
if (!process.connected) process.exit(1);
try {
  const app = new App({ cwd: process.cwd(), env: process.env, warn: console.error });
  await runGateway(app, await requireSettings(app), { onReady: (metrics, api) => report({ metrics, api }) });
} catch (error) {
  console.error(error);
  await report({ refusal: messageOf(error) });
  process.exit(1);
}
process.exit();
