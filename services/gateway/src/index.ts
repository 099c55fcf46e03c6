import { App, Session } from "@errand/app";
import { type GatewaySettings, readGatewaySettings } from "@errand/app/gateway-settings";
import { openJudge } from "@errand/app/load";
import { secretsOfGateway } from "@errand/app/operate";
import type { Service, ServiceOptions } from "@errand/bus";
import { networkOf } from "@errand/network";
import { STREAMS, UsageError } from "@errand/protocol";
import { serveUntilSignal } from "@errand/stack/services";
import { serveApi } from "./http/server.ts";
import { gatewayMetrics } from "./metrics.ts";
import { Outbox } from "./outbox/outbox.ts";
import { keepSchedule } from "./schedules.ts";
import { webhookReceiver } from "./webhooks.ts";

const LOOPBACK = "127.0.0.1";

export async function requireSettings(app: App): Promise<GatewaySettings> {
  const settings = await readGatewaySettings(app, await app.loadConfig());
  if (settings) return settings;
  throw new UsageError(
    "A gateway would have nothing to do. Add api, webhooks or schedules to the config, or set OTEL_EXPORTER_OTLP_ENDPOINT.",
  );
}

/** Runs a gateway in this process, until SIGTERM or SIGINT has drained it. */
export async function runGateway(
  app: App,
  settings: GatewaySettings,
  { host = LOOPBACK, port = 0, onReady = () => {} }: Partial<Pick<ServiceOptions, "host" | "port" | "onReady">>,
): Promise<void> {
  const address = app.remote ?? app.home.address("gateway") ?? { url: "" };
  const secrets = await secretsOfGateway(app, settings);
  await using judge = openJudge();

  const service: Service = async ({ bus, log, metrics, draining }) => {
    // Even on the embedded stack the bus counts as remote, since the gateway's user may give the supervisor no orders.
    const env = { ...app.env, ERRAND_URL: address.url };
    const session = Session.on(new App({ cwd: app.cwd, config: app.config, env, warn: (text) => log.warn(text) }), bus);
    const context = { session, judge, secrets, log, draining, metrics: gatewayMetrics(metrics) };
    await bus.persist(
      "find the gateway's stream, which a host-guard creates",
      () => bus.manager.streams.info(STREAMS.gateway.name),
      draining,
    );

    const receivers = settings.webhooks.map((webhook) => webhookReceiver(webhook, networkOf(env)));
    if (settings.exportsTraces) receivers.push((await import("./traces/exporter.ts")).traceReceiver(env));
    // Each outbox has its place in the journal before any run can start here.
    const outboxes = await Promise.all(receivers.map((receiver) => Outbox.open(context, receiver)));
    const api = settings.api && (await serveApi(context, { ...settings.api, host: settings.api.host ?? host }));
    const work = [
      api?.done,
      ...outboxes.map((outbox) => outbox.run()),
      ...settings.schedules.map((schedule) => keepSchedule(context, schedule)),
    ];
    return { api: api?.url, done: Promise.all(work).then(() => {}) };
  };
  await serveUntilSignal(async () => service, { name: "gateway", address, host, port, onReady });
}
