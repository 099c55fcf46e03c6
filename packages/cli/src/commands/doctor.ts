import { execFileSync } from "node:child_process";
import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import type { App } from "@errand/app";
import { needsGateway, readGatewaySettings } from "@errand/app/gateway-settings";
import { listProcesses } from "@errand/app/operate";
import { Session } from "@errand/app/session";
import { readJournalLayout } from "@errand/bus";
import { findNatsServer } from "@errand/launcher";
import { assignModels, pinEach, probeModel, withDefaults } from "@errand/models";
import { fetchWith, networkOf } from "@errand/network";
import {
  count,
  dollars,
  type Model,
  messageOf,
  modelName,
  oneLine,
  secretVariables,
  withFallbacks,
} from "@errand/protocol";
import { probeLanguage, probeSandbox } from "@errand/sandbox";
import { journalStreamsIn } from "@errand/stack/stream-settings";
import { shown } from "@errand/task";
import { type JsonFlag, paint, print, printJson, table } from "../view/terminal.ts";
import { durability } from "./doctor-durability.ts";

interface Finding {
  status: "ok" | "note" | "problem";
  detail: string;
}

type Check = Finding & { name: string };

const COLOURS = { ok: "green", note: "yellow", problem: "red" } as const;

const problemOf = (error: unknown): Finding => ({ status: "problem", detail: messageOf(error) });

/** `errand doctor`: tries each thing that a run needs. Only with `--live` does it call a model. */
export async function doctor(app: App, { json, live }: JsonFlag & { live?: boolean }): Promise<number> {
  const examinations: Record<string, (app: App) => Promise<Finding>> = {
    node: async () => ({ status: "ok", detail: `${process.version} at ${process.execPath}` }),
    nats,
    durability,
    sandbox,
    python: () => language("python"),
    bash: () => language("bash"),
    home,
    models,
    stack,
    ...((await hasGateway(app)) && { gateway }),
  };
  const checks = await Promise.all(
    Object.entries(examinations).map(async ([name, examine]) => ({
      name,
      ...(await examine(app).catch(problemOf)),
    })),
  );
  if (live) checks.push(...(await liveChecks(app).catch((error: unknown) => [{ name: "live", ...problemOf(error) }])));
  const ok = checks.every(({ status }) => status !== "problem");
  if (json) printJson({ ok, checks });
  else
    print(
      table(checks.map(({ name, status, detail }) => [paint(COLOURS[status], status), name, oneLine(detail)])).join(
        "\n",
      ),
    );
  return ok ? 0 : 1;
}

async function nats(app: App): Promise<Finding> {
  if (app.remote) return { status: "ok", detail: "ERRAND_URL names the bus" };
  const path = await findNatsServer(fetchWith(networkOf(app.env)));
  return { status: "ok", detail: `${execFileSync(path, ["--version"], { encoding: "utf8" }).trim()} at ${path}` };
}

async function sandbox(): Promise<Finding> {
  const { works, bubblewrap, detail } = await probeSandbox();
  return { status: works ? (bubblewrap ? "ok" : "note") : "problem", detail };
}

async function language(name: "python" | "bash"): Promise<Finding> {
  const { works, detail } = await probeLanguage(name);
  return { status: works ? "ok" : "note", detail };
}

async function home(app: App): Promise<Finding> {
  const { path } = app.home;
  let existing = path;
  while (!existsSync(existing)) existing = dirname(existing);
  accessSync(existing, constants.W_OK);
  return { status: "ok", detail: `${shown(path)}${existing === path ? "" : ", to be created by the first run"}` };
}

async function models(app: App): Promise<Finding> {
  const loaded = await app.loadConfig();
  const config = withDefaults(loaded?.config ?? {}, app.env, {});
  if (!config.parent && !config.pools && !config.models) {
    return {
      status: "note",
      detail: "none, so only replays can run. Set ANTHROPIC_API_KEY or OPENAI_API_KEY, or write errand.yaml.",
    };
  }
  const resolve = (): ReturnType<typeof assignModels> => assignModels(config, {}, { workers: true });
  const { parent, pools } = loaded ? await loaded.source.blame(undefined, resolve) : resolve();
  const parts = [{ name: "parent", model: parent }, ...pools];
  const unset = new Set(
    parts
      .flatMap(({ model }) => withFallbacks(model).flatMap(secretVariables))
      .filter((name) => !app.env[name]?.trim()),
  );
  const detail = parts
    .map(({ name, model }) => `${name}: ${withFallbacks(model).map(modelName).join(" then ")}`)
    .join(", ");
  if (unset.size === 0 || app.remote) return { status: "ok", detail };
  return { status: "problem", detail: `${detail}. Set ${[...unset].join(" and ")}.` };
}

/** A config that cannot be read is reported under `models`. */
const hasGateway = (app: App): Promise<boolean> =>
  app.loadConfig().then(
    (loaded) => needsGateway(app, loaded),
    () => false,
  );

async function gateway(app: App): Promise<Finding> {
  const {
    api,
    webhooks = [],
    schedules = [],
    exportsTraces,
  } = (await readGatewaySettings(app, await app.loadConfig())) ?? {};
  const parts = [
    count(api?.tokens.length ?? 0, "token"),
    count(webhooks.length, "webhook"),
    count(schedules.length, "schedule"),
  ];
  return { status: "ok", detail: [...parts, exportsTraces ? "traces" : "no traces"].join(", ") };
}

async function liveChecks(app: App): Promise<Check[]> {
  const loaded = await app.loadConfig();
  const pin = (): [string, Model][] => pinEach(withDefaults(loaded?.config ?? {}, app.env, {}));
  const pinned = loaded ? await loaded.source.blame(undefined, pin) : pin();
  const probes = pinned.map(async ([name, model]): Promise<Check[]> => {
    const { findings, usd, unconfirmedUsd } = await probeModel(model, app.env);
    const more = unconfirmedUsd > 0 ? `, and up to ${dollars(unconfirmedUsd)} more` : "";
    const cost = { status: "ok", detail: `${dollars(usd)}${more}, at the price of ${modelName(model)}`, usd } as const;
    return Object.entries({ ...findings, cost }).map(([aspect, finding]) => ({
      name: `${name} ${aspect}`,
      ...finding,
    }));
  });
  return (await Promise.all(probes)).flat();
}

async function journalStreams(app: App): Promise<number> {
  await using session = await Session.open(app);
  return (await readJournalLayout(session.bus)).streams;
}

async function stack(app: App): Promise<Finding> {
  // A mistake in the variable is a finding.
  journalStreamsIn(app.env);
  const processes = await listProcesses(app);
  if (processes.length > 0) {
    const streams = processes.some(({ service }) => service === "host-guard") ? await journalStreams(app) : 1;
    const split = streams > 1 ? `, and new runs are spread over ${streams} journal streams` : "";
    return { status: "ok", detail: `${count(processes.length, "process", "processes")} running${split}` };
  }
  if (app.remote) return { status: "problem", detail: "no service is on the bus. Start them with `errand serve`." };
  return { status: "ok", detail: "not running; it starts when a command needs it" };
}
