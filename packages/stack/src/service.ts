// One service of the embedded stack. The service gets its settings from the supervisor, and exits when the supervisor
// does.
import { once } from "node:events";
import { parse } from "@errand/bus";
import { z } from "zod";
import { type Confirmation, Settings } from "./control.ts";
import { SERVICES } from "./core-services.ts";
import { Home } from "./home.ts";
import { serveInProcess } from "./services.ts";

const [path = "", service, pool, recovery] = process.argv.slice(2);
const home = new Home(path);
const name = z.enum(SERVICES).parse(service);
const env: NodeJS.ProcessEnv = {};
let sites: Settings["sites"];
let retentionFile: string | undefined;
let [concurrency, version, metrics] = [0, 0, ""];
const confirm = (): unknown => metrics && process.send?.({ version, metrics } satisfies Confirmation);

process.on("disconnect", () => process.exit(1));
process.on("message", (message) => {
  const settings = parse(Settings, message);
  for (const name of Object.keys(env)) delete env[name];
  Object.assign(env, settings.env);
  ({ concurrency, version, sites, retentionFile } = settings);
  confirm();
  for (const provider of settings.providers) void import("@errand/models").then(({ preload }) => preload(provider));
});
await once(process, "message");

await serveInProcess(name, {
  address: home.address(name) ?? { url: "" },
  home,
  pool: pool || undefined,
  recovery: z.enum(["stop", "resume"]).safeParse(recovery).data,
  env,
  host: "127.0.0.1",
  port: 0,
  concurrency: () => concurrency,
  // Whoever can reach this bus owns the home, so each command brings its own config.
  loadConfig: async () => undefined,
  findHostConfig: async (file) =>
    file === undefined ? undefined : (await import("./host-config.ts")).hostConfigAt(file, sites?.[file]),
  readRetention: async () =>
    retentionFile && (await (await import("./host-config.ts")).hostConfigAt(retentionFile, undefined)).config.retention,
  onReady(url) {
    metrics = url;
    confirm();
  },
});
process.exit();
