import { Scripts, STREAMS } from "@errand/protocol";
import type { Bus } from "./connection.ts";
import { KeyValueStore } from "./key-value.ts";

/** The scripts that are kept under one `reuse` name. */
export class ScriptStore {
  private readonly store: KeyValueStore<Scripts>;
  private readonly name: string;

  constructor(bus: Bus, name: string) {
    this.store = new KeyValueStore(bus, STREAMS.scripts, Scripts);
    this.name = name;
  }

  static all(bus: Bus): Promise<Scripts[]> {
    return new KeyValueStore(bus, STREAMS.scripts, Scripts).list();
  }

  read(): Promise<Scripts> {
    return this.change(() => undefined);
  }

  change(change: Parameters<KeyValueStore<Scripts>["change"]>[2]): Promise<Scripts> {
    return this.store.change([this.name], { version: 1, name: this.name, scripts: [] }, change);
  }
}
