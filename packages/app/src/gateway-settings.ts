// What the config and the environment ask of a gateway. Every mistake in them is found here, before a gateway starts.
import { dirname, resolve } from "node:path";
import { type KeyPath, misspelt, type TokenEntry, toNanos, UsageError, WebhookEvent } from "@errand/protocol";
import { findTaskFile, type LoadedConfig, outlineTask, type TaskOutline } from "@errand/task";
import { z } from "zod";
import type { App } from "./app.ts";
import type { Schedule } from "./schedules.ts";

const DEFAULT_PORT = 7071;
const DEFAULT_BODY_MB = 32;
const DEFAULT_REQUESTS_PER_MINUTE = 1200;
const TOKEN_LENGTH_ADVISED = 16;

export interface Token {
  name: string;
  secret: string;
  /** The path of each task that the token may start, by its name. */
  tasks: Map<string, string>;
  dayNanos: number | undefined;
  requestsPerMinute: number;
}

export interface Webhook {
  name: string;
  url: string;
  secret: string;
  events: WebhookEvent[];
}

export interface GatewaySettings {
  tasks: Map<string, TaskOutline>;
  api: { host: string | undefined; port: number; maxBodyMb: number; tokens: Token[] } | undefined;
  webhooks: Webhook[];
  schedules: Schedule[];
  exportsTraces: boolean;
}

function exportsTraces({ env }: App): boolean {
  const isOff = env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || env.OTEL_TRACES_EXPORTER === "none";
  return !isOff && Boolean(env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT);
}

export function needsGateway(app: App, loaded: LoadedConfig | undefined): boolean {
  const { api, webhooks, schedules } = loaded?.config ?? {};
  return api !== undefined || Object.keys({ ...webhooks, ...schedules }).length > 0 || exportsTraces(app);
}

/** Undefined if nothing needs a gateway. */
export async function readGatewaySettings(
  app: App,
  loaded: LoadedConfig | undefined,
): Promise<GatewaySettings | undefined> {
  if (!needsGateway(app, loaded)) return undefined;
  const traces = { exportsTraces: exportsTraces(app) };
  if (traces.exportsTraces) checkExporter(app);
  if (!loaded) return { tasks: new Map(), api: undefined, webhooks: [], schedules: [], ...traces };

  const { config, source } = loaded;
  const tasks = new Map<string, TaskOutline>();
  for (const [name, written] of Object.entries(config.tasks ?? {})) {
    const path = await source.blame(["tasks", name], () => findTaskFile(resolve(dirname(source.path), written)));
    tasks.set(name, await outlineTask(path));
  }
  return source.blame(undefined, async () => ({
    tasks,
    api: config.api && {
      host: config.api.host,
      port: config.api.port ?? DEFAULT_PORT,
      maxBodyMb: config.api.maxBodyMb ?? DEFAULT_BODY_MB,
      tokens: readTokens(app, config.api.tokens, tasks),
    },
    webhooks: Object.entries(config.webhooks ?? {}).map(
      ([name, { url, secretEnv, events = WebhookEvent.options }]) => ({
        name,
        url,
        events,
        secret: signingSecret(app, secretEnv, ["webhooks", name, "secretEnv"]),
      }),
    ),
    schedules: await Promise.all(
      Object.entries(config.schedules ?? {}).map(async ([name, entry]) =>
        (await import("./schedules.ts")).scheduleOf(
          name,
          entry,
          pathOf(entry.task, tasks, ["schedules", name, "task"]),
        ),
      ),
    ),
    ...traces,
  }));
}

function readTokens(app: App, entries: Record<string, TokenEntry>, tasks: Map<string, TaskOutline>): Token[] {
  const tokens: Token[] = [];
  for (const [name, { env, budget, requestsPerMinute = DEFAULT_REQUESTS_PER_MINUTE, ...entry }] of Object.entries(
    entries,
  )) {
    const at = ["api", "tokens", name];
    const secret = app.env[env]?.trim() ?? "";
    const twin = tokens.find((other) => other.secret === secret);
    const fault = !secret
      ? "is not set"
      : twin
        ? `has the same value as the token ${twin.name}`
        : /[^!-~]/.test(secret) && "holds a space or a character that is not ASCII";
    const fix = "Set it to a secret of its own, such as the output of `openssl rand -hex 32`.";
    if (fault) throw new UsageError(`${env} ${fault}. ${fix}`, { at: [...at, "env"] });
    if (secret.length < TOKEN_LENGTH_ADVISED) app.warn(`${env} is short enough to be guessed. ${fix}`);
    const allowed = entry.tasks ?? [...tasks.keys()];
    tokens.push({
      name,
      secret,
      tasks: new Map(allowed.map((task, index) => [task, pathOf(task, tasks, [...at, "tasks", index])])),
      dayNanos: budget?.day && toNanos(budget.day),
      requestsPerMinute,
    });
  }
  return tokens;
}

function pathOf(name: string, tasks: Map<string, TaskOutline>, at: KeyPath): string {
  const task = tasks.get(name);
  if (task) return task.path;
  const meant = misspelt(name, tasks.keys());
  const guess = meant ? `Did you mean "${meant}"? Or add` : "Add";
  throw new UsageError(`the config has no task "${name}". ${guess} it under tasks, as in { ${name}: ./${name} }.`, {
    at,
  });
}

function signingSecret({ env }: App, variable: string, at: KeyPath): string {
  const secret = env[variable]?.trim() ?? "";
  if (
    z
      .base64()
      .min(1)
      .safeParse(secret.replace(/^whsec_/, "")).success
  )
    return secret;
  const fault = secret ? "is not in base64" : "is not set";
  throw new UsageError(`${variable} ${fault}. Set it to whsec_ and then the output of \`openssl rand -base64 32\`.`, {
    at,
  });
}

function checkExporter({ env, warn }: App): void {
  const name = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT
    ? "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"
    : "OTEL_EXPORTER_OTLP_ENDPOINT";
  if (!z.url({ protocol: /^https?$/ }).safeParse(env[name]).success)
    throw new UsageError(`${name} is not an address. Write it as http://HOST:4318, or unset it.`);
  if ((env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL) === "grpc")
    warn(`errand exports traces over HTTP and not gRPC, so ${name} must name the collector's HTTP port, usually 4318.`);
}
