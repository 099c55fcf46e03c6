import { type ClientRequest, request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { finished } from "node:stream/promises";
import { type Network, ProxyError, type ProxyServer, proxyFor, secureContextOf } from "@errand/network";
import { PooledConnection } from "./pool.ts";

const CONNECT_MS = 30_000;
/** How long the end of a response may follow the end of its reply, if the connection is to be kept. */
const DRAIN_MS = 1000;
export const IDLE_MS = 600_000;
/** OpenAI may keep a request of the flex tier waiting for this long. */
export const FLEX_IDLE_MS = 900_000;

/** The SDKs add whatever headers the environment names. Only these of the SDKs' headers are sent. */
const SDK_HEADERS = ["accept", "content-type", "user-agent", "anthropic-version"];

/**
 * The `fetch` of one attempt. Unlike Node's `fetch`, it knows whether the server was reached, follows no redirect and
 * outlasts five minutes of silence. It adds the key itself, so the SDK never sees the key.
 */
export class Connection {
  /** The SDK has got as far as making its request. */
  isUsed = false;
  /** From here on the request may have been processed. */
  reached = false;
  /** Why the connection broke. The SDKs replace or swallow some errors. */
  error: Error | undefined;
  /** The proxy that the request went through. */
  proxy: ProxyServer | undefined;
  /** What a platform's SDK has added to the request, such as a token or a signature with the headers that it covers. */
  signed: Record<string, string> = {};
  readonly #ownHeaders: Record<string, string>;
  readonly #network: Network;
  readonly #closed = Promise.withResolvers<never>();
  readonly #bytesMax: number;
  readonly #idleMs: number;
  #pooled: PooledConnection | undefined;
  #request: ClientRequest | undefined;
  #incoming: IncomingMessage | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: { headers?: Record<string, string>; network?: Network; bytesMax: number; idleMs?: number }) {
    this.#idleMs = options.idleMs ?? IDLE_MS;
    this.#ownHeaders = options.headers ?? {};
    this.#network = options.network ?? {};
    this.#bytesMax = options.bytesMax;
    this.closed.catch(() => {});
  }

  readonly fetch = async (url: string | URL | Request, init: RequestInit = {}): Promise<Response> => {
    this.isUsed = true;
    const incoming = await this.#post(new URL(String(url)), init).catch((error: Error) => {
      this.error ??= error;
      throw error;
    });
    const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
    const status = incoming.statusCode ?? 0;
    const body = [204, 205, 304].includes(status) ? null : this.#read(incoming);
    return new Response(body, { status, headers });
  };

  /** Rejects once the connection is closed with an error. */
  get closed(): Promise<never> {
    return this.#closed.promise;
  }

  close(error: Error): void {
    this.error ??= error;
    this.#request?.destroy(error);
    this.#closed.reject(this.error);
  }

  /** Ends the attempt. After a whole reply, the connection is kept for the next attempt. */
  async release(hasReply: boolean): Promise<void> {
    clearTimeout(this.#timer);
    const incoming = this.#incoming;
    // llama.cpp closes its connection after a stream, although it has promised to keep it alive.
    if (!hasReply || this.error || !incoming || incoming.headers.server === "llama.cpp") return this.#drop();
    const timer = setTimeout(() => this.#drop(), DRAIN_MS).unref();
    const drained = finished(incoming.removeAllListeners("data").resume())
      .then(
        () => this.#pooled?.keep(),
        () => this.#drop(),
      )
      .finally(() => clearTimeout(timer));
    // The reply does not wait for a response's end that is still on its way.
    if (incoming.complete) await drained;
  }

  #drop(): void {
    this.#request?.destroy();
    this.#pooled?.close();
  }

  async #post(url: URL, init: RequestInit): Promise<IncomingMessage> {
    const secure = url.protocol === "https:";
    const proxy = proxyFor(url, this.#network);
    this.proxy = proxy;
    const secureContext = secure || proxy?.origin.startsWith("https:") ? secureContextOf(this.#network) : undefined;
    const pooled = await PooledConnection.take({ url, proxy, secureContext });
    this.#pooled = pooled;
    if (this.error) {
      pooled.close();
      throw this.error;
    }
    const options = { method: "POST", headers: this.#headers(init), agent: pooled.agent, secureContext };
    const request = (secure ? httpsRequest : httpRequest)(url, options);
    this.#request = request;
    this.#expect(CONNECT_MS, `no connection was made in ${CONNECT_MS / 1000} seconds`);
    const onConnect = (): void => {
      this.reached = true;
      this.#expect(this.#idleMs, `the server was silent for ${this.#idleMs / 60_000} minutes`);
    };
    request.on("socket", (socket) => {
      if (request.reusedSocket) onConnect();
      else if (secure || socket.connecting) socket.once(secure ? "secureConnect" : "connect", onConnect);
      else if (!socket.destroyed) onConnect();
    });
    const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
      request.on("response", resolve).on("error", (error) => {
        if (request.reusedSocket && !this.error && !this.#incoming) pooled.distrust();
        this.error ??= error;
        reject(error);
      });
      request.end(init.body);
    });
    this.#incoming = incoming;
    // A proxy's refusal to open a tunnel comes as a response too.
    if (!proxy || (this.reached && incoming.statusCode !== 407)) return incoming;
    this.reached = false;
    throw refusalBy(proxy, url, incoming.statusCode ?? 0);
  }

  #headers(init: RequestInit): Record<string, string> {
    const given = [...new Headers(init.headers)].filter(([name]) => SDK_HEADERS.includes(name));
    return {
      ...Object.fromEntries(given),
      ...this.signed,
      ...this.#ownHeaders,
      "accept-encoding": "identity",
    };
  }

  #expect(milliseconds: number, otherwise: string): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.close(new Error(otherwise)), milliseconds);
  }

  #read(incoming: IncomingMessage): ReadableStream<Uint8Array> {
    let bytes = 0;
    return new ReadableStream({
      start: (stream) => {
        incoming.on("data", (chunk: Buffer) => {
          this.#timer?.refresh();
          bytes += chunk.length;
          if (bytes > this.#bytesMax) this.close(new Error("the server sent far more than the output cap allows"));
          else stream.enqueue(chunk);
          if ((stream.desiredSize ?? 0) <= 0) incoming.pause();
        });
        incoming.on("error", (error) => stream.error(this.error ?? error));
        incoming.on("end", () => stream.close());
      },
      pull: () => void incoming.resume(),
      cancel: () => void incoming.removeAllListeners("data").removeAllListeners("end"),
    });
  }
}

/** Only a `ProxyError` is final: a proxy that could not reach the server may yet do so. */
function refusalBy({ variable }: ProxyServer, { hostname }: URL, status: number): Error {
  const answer = `the proxy answered ${status}`;
  if (status >= 500 || [408, 429].includes(status)) return new Error(answer);
  const fix = status === 407 ? `Correct the user and password in ${variable}` : `Have it allow ${hostname}`;
  return new ProxyError(`${answer}. ${fix}, or add ${hostname} to NO_PROXY.`);
}
