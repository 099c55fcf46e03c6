import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import { messageOf, type Role, SUBJECTS, singleFlight, UsageError } from "@errand/protocol";
import { type JetStreamClient, type JetStreamManager, jetstream, jetstreamManager } from "@nats-io/jetstream";
import {
  type ConnectionOptions,
  connect,
  credsAuthenticator,
  errors,
  type NatsConnection,
  nkeyAuthenticator,
} from "@nats-io/transport-node";
import pLimit, { type LimitFunction } from "p-limit";
import { retry } from "./retry.ts";

export interface Address {
  /** One or more servers, separated by commas. */
  url: string;
  /** A file that holds NATS credentials or an nkey seed. */
  creds?: string;
}

/** The bus, or a service on it, could not be reached for as long as the caller would wait. */
export class BusError extends Error {}

/** An error that a retry would only repeat. */
export class Refusal extends Error {}

const API_TIMEOUT_MS = 3000;
const SLOW_MS = 3000;
const RETRY_MIN_MS = 20;
const RETRY_MAX_MS = 250;
const CLIENT_PATIENCE_MS = 45_000;
/** Of the largest messages, this many stay under the 64 MB that NATS buffers for a client before it drops the client. */
const WINDOW = 64;

export class Bus {
  readonly nats: NatsConnection;
  readonly streams: JetStreamClient;
  readonly manager: JetStreamManager;
  /** Infinity while the connection is down. */
  reconnectedAt = 0;
  /** Called now and then while an operation is being retried for a long time. */
  onDelay: (message: string) => void = () => {};
  /** Says why the bus fails, if the caller knows better than the error does. */
  diagnose: () => string | undefined = () => undefined;
  private delayToldAt = 0;
  private readonly windows = new Map<string, LimitFunction>();
  private readonly reads = singleFlight<unknown>();
  /** How long `persist` retries. A service waits out any outage, but a person at a command should get an error. */
  private readonly patienceMs: number;

  private constructor(nats: NatsConnection, manager: JetStreamManager, role: Role) {
    this.nats = nats;
    this.streams = jetstream(nats, { timeout: API_TIMEOUT_MS });
    this.manager = manager;
    this.patienceMs = role === "client" ? CLIENT_PATIENCE_MS : Infinity;
    void this.watchConnection();
  }

  get isConnected(): boolean {
    return this.reconnectedAt !== Infinity;
  }

  static async connect(address: Address, role: Role): Promise<Bus> {
    const servers = address.url.split(",").map(parseServer);
    const options: ConnectionOptions = {
      servers: servers.map(({ host }) => host),
      tls: servers[0]?.protocol === "tls:" ? tlsFor(servers) : undefined,
      name: `errand ${role}`,
      inboxPrefix: SUBJECTS.inbox(role),
      maxReconnectAttempts: -1,
      reconnectTimeWait: 100,
      reconnectJitter: 50,
      // A server that is frozen or cut off says nothing, so the client pings often and gives up soon.
      pingInterval: 2000,
      maxPingOut: 3,
      timeout: 5000,
      noAsyncTraces: true,
      ...(await credentials(address, servers[0])),
    };
    const nats = await connect(options).catch((cause: unknown) => {
      if (cause instanceof errors.AuthorizationError) {
        throw new UsageError(
          `NATS at ${options.servers} does not know this user. Set ERRAND_CREDS to the ${role}'s seed.`,
          { cause },
        );
      }
      const fix = /certificate/.test(messageOf(cause))
        ? "Name its authority's file in NODE_EXTRA_CA_CERTS"
        : "Check ERRAND_URL";
      throw new BusError(`Cannot connect to NATS at ${options.servers}: ${messageOf(cause)}. ${fix}.`, { cause });
    });
    return new Bus(nats, await jetstreamManager(nats, { checkAPI: false, timeout: API_TIMEOUT_MS }), role);
  }

  /** Repeats `act`, which must be safe to repeat, through restarts of the server and of whoever answers. */
  persist<T>(what: string, act: (tries: number) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const when = (cause: unknown, elapsedMs: number): boolean => {
      if (cause instanceof Refusal || cause instanceof UsageError) return false;
      if (this.nats.isClosed() || isForbidden(cause) || elapsedMs > this.patienceMs)
        throw new BusError(`Could not ${this.describe(what, cause)}`, { cause });
      if (elapsedMs > SLOW_MS && Date.now() - this.delayToldAt > 5 * SLOW_MS) {
        this.delayToldAt = Date.now();
        this.onDelay(`Still trying to ${this.describe(what, cause)}`);
      }
      return true;
    };
    return retry(act, { when, pauseMs: (tries) => Math.min(RETRY_MIN_MS * 2 ** tries, RETRY_MAX_MS), signal });
  }

  /**
   * Limits the requests that are under way to one destination. The others wait here, where they cannot time out.
   * Otherwise a peer that falls behind would be sent each request several times, and fall further behind.
   */
  inWindow<T>(destination: string, request: () => Promise<T>, size = WINDOW): Promise<T> {
    const window = this.windows.get(destination) ?? pLimit(size);
    this.windows.set(destination, window);
    return window(request);
  }

  /** Callers that want the same immutable value at the same time share one read. */
  readOnce<T>(key: string, read: () => Promise<T>): Promise<T> {
    return this.reads(key, read) as Promise<T>;
  }

  close(): Promise<void> {
    return this.nats.close();
  }

  private describe(what: string, cause: unknown): string {
    const diagnosis = this.diagnose();
    return diagnosis ? `${what}. ${diagnosis}` : `${what}: ${messageOf(cause)}.`;
  }

  private async watchConnection(): Promise<void> {
    for await (const { type } of this.nats.status()) {
      if (type === "disconnect") this.reconnectedAt = Infinity;
      if (type === "reconnect") this.reconnectedAt = Date.now();
    }
  }
}

export const nobodyListens = (error: unknown): boolean =>
  error instanceof errors.NoRespondersError || (error instanceof Error && nobodyListens(error.cause));

export const isForbidden = (error: unknown): boolean =>
  error instanceof errors.PermissionViolationError || (error instanceof Error && isForbidden(error.cause));

function parseServer(text: string): URL {
  const url = URL.parse(text.includes("://") ? text.trim() : `nats://${text.trim()}`);
  if (!url?.host) throw new UsageError("ERRAND_URL is not an address. Write it as nats://HOST:4222.");
  return url;
}

/** For a server that is given by its IP address, the NATS client would check the certificate against "localhost". */
function tlsFor(servers: URL[]): object {
  const hosts = servers.map(({ hostname }) => hostname.replace(/^\[|\]$/g, ""));
  if (!hosts.some(isIP)) return {};
  const check = (_: string, certificate: PeerCertificate): Error | undefined => {
    const mismatches = hosts.map((host) => checkServerIdentity(host, certificate));
    return mismatches.includes(undefined) ? undefined : mismatches[0];
  };
  return { checkServerIdentity: check };
}

async function credentials({ creds }: Address, server: URL | undefined): Promise<ConnectionOptions> {
  if (!creds) {
    const [user, pass] = [server?.username, server?.password].map((part) => decodeURIComponent(part ?? ""));
    return user && pass ? { user, pass } : user ? { token: user } : {};
  }
  const text = await readFile(creds, "utf8").catch((cause: unknown) => {
    throw new UsageError(`Cannot read the bus credentials: ${messageOf(cause)}. Correct ERRAND_CREDS.`, { cause });
  });
  const bytes = Buffer.from(text.trim());
  return { authenticator: text.includes("USER JWT") ? credsAuthenticator(bytes) : nkeyAuthenticator(bytes) };
}
