import { Scripts, STREAMS } from "@errand/protocol";
import type { Bus } from "./connection.ts";
import { Shelf } from "./shelf.ts";

/** The scripts that are kept under one `reuse` name. */
export class ScriptShelf {
  private readonly shelf: Shelf<Scripts>;
  private readonly name: string;

  constructor(bus: Bus, name: string) {
    this.shelf = new Shelf(bus, STREAMS.scripts, Scripts);
    this.name = name;
  }

  static all(bus: Bus): Promise<Scripts[]> {
    return new Shelf(bus, STREAMS.scripts, Scripts).list();
  }

  read(): Promise<Scripts> {
    return this.change(() => undefined);
  }

  /** `change` is asked again if another writer comes first, and gives undefined to leave all as it is. */
  async change(change: (kept: Scripts) => Promise<Scripts | undefined> | Scripts | undefined): Promise<Scripts> {
    for (;;) {
      const { value: kept = { version: 1, name: this.name, scripts: [] }, revision } = await this.shelf.get([
        this.name,
      ]);
      const changed = await change(kept);
      if (!changed) return kept;
      if (await this.shelf.put([this.name], changed, revision)) return changed;
    }
  }
}
