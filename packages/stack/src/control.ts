import { type Bus, Process, parse } from "@errand/bus";
import { BatchId, Name, Provider, SUBJECTS, UsageError } from "@errand/protocol";
import { z } from "zod";

const Variables = z.record(z.string(), z.string());
const ToolEnvironments = z.record(z.string(), Variables).default({});

/** What runs need of the embedded stack. Secrets travel in plain NATS requests over loopback, which nothing stores. */
export const Needs = z.object({
  /** Each pool's concurrency. */
  pools: z.record(Name, z.int()),
  /** Whose SDKs to have ready. */
  providers: z.object({ parent: z.array(Provider), worker: z.array(Provider) }),
  /** Providers' keys, for parents and workers only. */
  keys: Variables,
  /** The variables from which each cloud platform's SDK takes its credentials, for parents and workers only. */
  platforms: z.record(z.string(), Variables).optional(),
  /** Databases' URLs, for the validator only. */
  databases: Variables,
  /** The environment of each config's tools, by its path, for the guard only. */
  sites: ToolEnvironments,
  /** The proxies and certificates, for every service. Absent where the command has no say in them. */
  network: Variables.optional(),
  /** The path of a config that sets `retention`, for the guard only. */
  retentionFile: z.string().optional(),
});
export type Needs = z.infer<typeof Needs>;

/** The name under which `Status.variables` lists a variable of a config's tools. */
export const siteVariable = (path: string, name: string): string => `${name} ${path}`;

export const noNeeds = (): Needs => ({
  pools: {},
  providers: { parent: [], worker: [] },
  keys: {},
  databases: {},
  sites: {},
});

/** What the supervisor tells one service, over its IPC channel. */
export const Settings = z.object({
  version: z.int(),
  env: Variables,
  sites: ToolEnvironments.optional(),
  retentionFile: z.string().optional(),
  concurrency: z.int(),
  providers: z.array(Provider),
});
export type Settings = z.infer<typeof Settings>;

/** A service sends this once it is running with the given version of its settings. */
export const Confirmation = z.object({ version: z.int(), metrics: z.string() });
export type Confirmation = z.infer<typeof Confirmation>;

/** The surroundings of `errand up`, in which the gateway runs. `config` is a hash, by which an edit is noticed. */
export const GatewayOrder = z.object({ cwd: z.string(), env: Variables, config: z.string() });
export type GatewayOrder = z.infer<typeof GatewayOrder>;

/** The gateway tells the supervisor that it is at work, or why it cannot start. */
export const GatewayReport = z.union([
  z.object({ metrics: z.string(), api: z.string().optional() }),
  z.object({ refusal: z.string() }),
]);
export type GatewayReport = z.infer<typeof GatewayReport>;

const Status = z.object({
  pid: z.int(),
  processes: z.array(Process),
  build: z.string(),
  variables: z.array(z.string()),
});
export type Status = z.infer<typeof Status>;

/** What a session can ask of the supervisor. Every request also keeps the stack from going idle. */
export const StackRequest = z.discriminatedUnion("verb", [
  z.object({ verb: z.literal("hold") }),
  z.object({ verb: z.literal("provide"), needs: Needs }),
  /** Stay until `down`, with so many worker processes a pool, and with a gateway or without. */
  z.object({ verb: z.literal("up"), needs: Needs, workers: z.int().optional(), gateway: GatewayOrder.optional() }),
  /** Run a driver for this group. */
  z.object({ verb: z.literal("drive"), group: BatchId, cwd: z.string(), env: Variables }),
  /** Pause NATS, and finish the copy of its store that was begun in `folder` at the time `since`. */
  z.object({ verb: z.literal("snapshot"), folder: z.string(), since: z.number() }),
  z.object({ verb: z.literal("down") }),
]);
export type StackRequest = z.infer<typeof StackRequest>;

const Response = z.union([Status, z.object({ error: z.string() }), z.object({ refusal: z.string() })]);

export const STACK_REQUESTS = SUBJECTS.stack("orders");

export async function askStack(bus: Bus, request: StackRequest, timeout: number): Promise<Status> {
  const response = parse(
    Response,
    (await bus.nats.request(STACK_REQUESTS, JSON.stringify(request), { timeout })).json(),
  );
  if ("error" in response) throw new Error(response.error);
  if ("refusal" in response) throw new UsageError(response.refusal);
  return response;
}

/** Where both give a value, the second's stands. */
export const mergeNeeds = (a: Needs, b: Needs): Needs => ({
  pools: { ...a.pools, ...b.pools },
  providers: {
    parent: [...new Set([...a.providers.parent, ...b.providers.parent])],
    worker: [...new Set([...a.providers.worker, ...b.providers.worker])],
  },
  keys: { ...a.keys, ...b.keys },
  // A platform's variables are replaced together, since one account's session token would spoil another's keys.
  platforms: {
    ...a.platforms,
    ...Object.fromEntries(Object.entries(b.platforms ?? {}).filter(([, env]) => Object.keys(env).length > 0)),
  },
  databases: { ...a.databases, ...b.databases },
  sites: Object.fromEntries(
    Object.keys({ ...a.sites, ...b.sites }).map((path) => [path, { ...a.sites[path], ...b.sites[path] }]),
  ),
  network: b.network ?? a.network,
  retentionFile: b.retentionFile ?? a.retentionFile,
});

/** Why a run or a group stopped, when `errand down` stopped it. */
export const TAKEN_DOWN = "The stack was taken down.";
