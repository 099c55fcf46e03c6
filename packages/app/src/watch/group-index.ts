import type { Bus } from "@errand/bus";
import { type Batch, BatchId, hasPassed, isUnfinished, judged, toUsd } from "@errand/protocol";
import { Group } from "../group-state/group.ts";
import {
  goesOn,
  groupStateOf,
  type ItemState,
  markBlocked,
  needsOf,
  resumeCommand,
  statesWithoutRun,
  suggestedBudget,
  tallyOf,
} from "../groups/result.ts";
import type { RunRow } from "./run-index.ts";

/** What the list of a group's runs does not show about the group. */
export interface GroupOverview {
  kind: Batch["work"]["kind"];
  task: string;
  items: number;
  budgetUsd?: number;
  stages?: StageRow[];
  /** How many of the items that have no run were not started, failed to be read, or were removed. */
  withoutRun: [string, number][];
  /** Why the group was cut short, and how to go on. */
  stop?: { reason: string | null; detail: string; command: string; suggestedBudget?: number };
  /** Whether a resume would take any item further. */
  canResume?: boolean;
  canCancel?: boolean;
}

/** One of a pipeline's stages. */
export interface StageRow extends ItemState {
  name: string;
  /** The names of the stages whose outputs it reads. */
  needs: string[];
  run: RunRow | undefined;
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
    const [kind, task, items] = [batch.record.work.kind, batch.record.task, batch.items.length];
    const isOver = kind !== "pipeline" && rows.length === items && rows.every(hasPassed);
    if (!isWhole || isOver) return { kind, task, items, withoutRun: [] };

    const record = await batch.refresh();
    const absent = await statesWithoutRun(batch);
    const runs = new Map(rows.map((row) => [row.id, row]));
    const states = batch.items.map((item): ItemState => runs.get(item.run) ?? { id: null, ...absent(item) });
    const all = markBlocked(batch, states);
    const { status, reason, detail } = groupStateOf(record, judged(all));
    const groups = Map.groupBy(
      all.filter((item) => item.id === null),
      tallyOf,
    );
    return {
      kind,
      task,
      items,
      budgetUsd: record.nanos === undefined ? undefined : toUsd(record.nanos),
      stages: kind === "pipeline" ? stagesOf(batch, all, runs) : undefined,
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

function stagesOf({ record, items }: Group, states: ItemState[], runs: Map<string, RunRow>): StageRow[] {
  return states.map(({ id, status, reason, detail }, index) => ({
    id,
    status,
    reason,
    detail,
    name: items[index]?.name ?? "",
    needs: needsOf(record, index).map((other) => items[other]?.name ?? ""),
    run: runs.get(id ?? ""),
  }));
}
