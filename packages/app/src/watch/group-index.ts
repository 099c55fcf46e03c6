import type { Bus } from "@errand/bus";
import { type Batch, BatchId, hasPassed, isUnfinished, judged } from "@errand/protocol";
import { Group } from "../group-state/group.ts";
import {
  goesOn,
  groupStateOf,
  type ItemState,
  resumeCommand,
  statesWithoutRun,
  suggestedBudget,
  tallyOf,
} from "../groups/result.ts";
import type { RunRow } from "./run-index.ts";

/** What the list of a group's runs does not show about the group. */
export interface GroupOverview {
  kind: Batch["work"]["kind"];
  items: number;
  /** How many of the items that have no run were not started, failed to be read, or were removed. */
  withoutRun: [string, number][];
  /** Why the group was cut short, and how to go on. */
  stop?: { reason: string | null; detail: string; command: string; suggestedBudget?: number };
  /** Whether a resume would take any item further. */
  canResume?: boolean;
  canCancel?: boolean;
}

/** Batches as they stand, in a few reads each, however many items they have. */
export class GroupIndex {
  private readonly bus: Bus;
  private readonly opened = new Map<string, Group>();

  constructor(bus: Bus) {
    this.bus = bus;
  }

  /** @param isWhole whether `rows` are all the group's runs. If not, an item with no row may still have a run */
  async look(id: string, rows: RunRow[], isWhole: boolean): Promise<GroupOverview | undefined> {
    if (!BatchId.safeParse(id).success) return undefined;
    const batch = this.opened.get(id) ?? (await Group.open(this.bus, id));
    if (!batch) return undefined;
    this.opened.set(id, batch);
    const [kind, items] = [batch.record.work.kind, batch.items.length];
    if (!isWhole || (rows.length === items && rows.every(hasPassed))) return { kind, items, withoutRun: [] };

    const record = await batch.refresh();
    const absent = await statesWithoutRun(batch);
    const runs = new Map(rows.map((row) => [row.id, row]));
    const all = batch.items.map((item): ItemState => runs.get(item.run) ?? { id: null, ...absent(item) });
    const { status, reason, detail } = groupStateOf(record, judged(all));
    const groups = Map.groupBy(
      all.filter((item) => item.id === null),
      tallyOf,
    );
    return {
      kind,
      items,
      canResume: status !== "running" && all.some((item) => goesOn(record, item)),
      canCancel: status !== "cancelled" && all.some((item) => isUnfinished(item) || item.status === "stopped"),
      withoutRun: Array.from(groups, ([word, { length }]) => [word, length]),
      stop:
        status === "stopped" && detail !== null
          ? { reason, detail, command: resumeCommand(record, reason), suggestedBudget: suggestedBudget(record, reason) }
          : undefined,
    };
  }
}
