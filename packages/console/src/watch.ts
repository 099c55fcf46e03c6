import { BatchBoard, type Client, RunBoard, RunId, type RunRow, Trace } from "@errand/client";
import { HTTPException } from "hono/http-exception";
import { LRUCache } from "lru-cache";
import type { Host } from "./host.ts";
import { missing } from "./problems.ts";

const TRACES_MAX = 8;

interface Known {
  client: Client;
  board: RunBoard;
  batches: BatchBoard;
  traces: LRUCache<string, Trace>;
}

/** What has been read from the bus. It is brought up to date when a page asks, so an unwatched console is idle. */
export class Watch {
  private readonly host: Host;
  private known: Known | undefined;

  constructor(host: Host) {
    this.host = host;
  }

  async client(): Promise<Client> {
    return (await this.connected()).client;
  }

  async runs(): Promise<{ rows: RunRow[]; isWhole: boolean }> {
    return (await this.connected()).board.look();
  }

  async batches(): Promise<BatchBoard> {
    return (await this.connected()).batches;
  }

  async trace(id: string): Promise<Trace> {
    const { client, traces } = await this.connected();
    if (RunId.safeParse(id).success) {
      const trace = traces.get(id) ?? new Trace(client.bus, id);
      traces.set(id, trace);
      if (await trace.catchUp()) return trace;
      traces.delete(id);
    }
    return missing(`There is no run ${id}. It may have been removed.`);
  }

  private async connected(): Promise<Known> {
    const client = await this.host.client();
    if (!client.bus.isConnected) {
      throw new HTTPException(503, {
        message: "The bus cannot be reached. If it is the embedded one, `errand up` starts it.",
      });
    }
    if (this.known?.client !== client) {
      this.known = {
        client,
        board: new RunBoard(client.bus),
        batches: new BatchBoard(client.bus),
        traces: new LRUCache({ max: TRACES_MAX }),
      };
    }
    return this.known;
  }
}
