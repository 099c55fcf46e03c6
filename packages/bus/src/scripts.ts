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

  change(change: Parameters<Shelf<Scripts>["change"]>[2]): Promise<Scripts> {
    return this.shelf.change([this.name], { version: 1, name: this.name, scripts: [] }, change);
  }
}
