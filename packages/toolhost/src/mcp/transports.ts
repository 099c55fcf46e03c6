import { fetchWith } from "@errand/network";
import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  ReadBuffer,
  StreamableHTTPClientTransport,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { MESSAGE_BYTES_MAX } from "../limits.ts";
import { type ProcessLog, SupervisedProcess } from "../processes.ts";
import type { Endpoint, Launch } from "./address.ts";

/** The code of the error that stands in for an answer whose stream ended. No server sends it. */
export const STREAM_ENDED = -31_999;

/**
 * The transport to a server that runs as a command. The SDK's transport would give the server the guard's variables,
 * and leave it running if the guard were killed.
 */
export class Stdio implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly process: SupervisedProcess;
  /** Why the transport closed, once it has. */
  ending: string | undefined;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MESSAGE_BYTES_MAX });

  constructor({ command, args, env, folder }: Launch, processLog: ProcessLog) {
    this.process = new SupervisedProcess(command, args, { cwd: folder, env }, processLog);
    this.process.logOutput(this.process.child.stderr);
  }

  async start(): Promise<void> {
    this.process.child.stdout?.on("data", (chunk: Buffer) => this.#read(chunk));
    void this.process.ended.then((how) => {
      this.ending ??= how;
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.process.child.stdin?.write(serializeMessage(message));
  }

  close(): Promise<void> {
    return this.process.stop();
  }

  #read(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch {
      this.ending = `sent a message of more than ${MESSAGE_BYTES_MAX / 2 ** 20} MB`;
      void this.close();
    }
    for (;;) {
      try {
        const message = this.#buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        // Skip a line of JSON that is not a message, such as a line of a log.
      }
    }
  }
}

export class Http extends StreamableHTTPClientTransport {
  constructor({ url, headers, network }: Endpoint) {
    const routed = fetchWith(network);
    super(new URL(url), { requestInit: { headers }, fetch: async (to, init) => bounded(await routed(to, init)) });
  }

  /** Left to itself, the SDK waits out the whole timeout for an answer that can no longer come. */
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const error = { code: STREAM_ENDED, message: "the connection ended before the answer" };
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}

function bounded(response: Response): Response {
  if (!response.body) return response;
  let bytes = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      bytes += chunk.length;
      if (bytes > MESSAGE_BYTES_MAX) throw new Error(`the answer passed ${MESSAGE_BYTES_MAX / 2 ** 20} MB`);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(meter), response);
}
