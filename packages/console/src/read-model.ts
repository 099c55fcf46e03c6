import { GroupIndex } from "@errand/app/watch/group-index";
import { RunIndex, type RunRow } from "@errand/app/watch/run-index";
import { Trace } from "@errand/app/watch/trace";
import type { Bus } from "@errand/bus";
import { type PastSpend, RunId } from "@errand/protocol";
import { HTTPException } from "hono/http-exception";
import { LRUCache } from "lru-cache";
import type { Connection } from "./connection.ts";
import { missing } from "./problems.ts";

const TRACES_MAX = 8;

interface Known {
  bus: Bus;
  reconnectedAt: number;
  runs: RunIndex;
  batches: GroupIndex;
  traces: LRUCache<string, Trace>;
}

/** What has been read from the bus. It is brought up to date when a page asks, so an unwatched console is idle. */
export class ReadModel {
  private readonly connection: Connection;
  private known: Known | undefined;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  async bus(): Promise<Bus> {
    return (await this.connected()).bus;
  }

  async runs(): Promise<{ rows: RunRow[]; isWhole: boolean }> {
    return (await this.connected()).runs.look();
  }

  async pastSpend(): Promise<PastSpend[]> {
    return (await this.connected()).runs.pastSpend();
  }

  async batches(): Promise<GroupIndex> {
    return (await this.connected()).batches;
  }

  async trace(id: string): Promise<Trace> {
    const { bus, traces } = await this.connected();
    if (RunId.safeParse(id).success) {
      const trace = traces.get(id) ?? new Trace(bus, id);
      traces.set(id, trace);
      if (await trace.catchUp()) return trace;
      traces.delete(id);
    }
    return missing(`There is no run ${id}. It may have been removed.`);
  }

  private async connected(): Promise<Known> {
    const bus = await this.connection.bus();
    if (!bus.isConnected) {
      throw new HTTPException(503, {
        message: "The bus cannot be reached. If it is the embedded one, `errand up` starts it.",
      });
    }
    // A bus that has come back may have been restored from a backup.
    if (this.known?.bus !== bus || this.known.reconnectedAt !== bus.reconnectedAt) {
      this.known = {
        bus,
        reconnectedAt: bus.reconnectedAt,
        runs: new RunIndex(bus),
        batches: new GroupIndex(bus),
        traces: new LRUCache({ max: TRACES_MAX }),
      };
    }
    return this.known;
  }
}
