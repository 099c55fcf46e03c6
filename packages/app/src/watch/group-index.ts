import type { Bus } from "@errand/bus";
import { type Batch, BatchId, hasPassed, isUnfinished, judged, ResultFormat, toNanos, toUsd } from "@errand/protocol";
import { Group } from "../group-state/group.ts";
import { type BudgetAdvice, budgetAdvice, type ItemCost, resumeCommand } from "../groups/budget.ts";
import {
  goesOn,
  groupStateOf,
  type ItemState,
  isAtOwnLimit,
  markBlocked,
  needsOf,
  statesWithoutRun,
  tallyOf,
} from "../groups/result.ts";
import type { Raise } from "../limits.ts";
import type { RunRow } from "./run-index.ts";

const LIMITS: Raise["limit"][] = ["usd", "steps", "time", "repairs"];

/** What the list of a group's runs does not show about the group. */
export interface GroupOverview {
  kind: Batch["work"]["kind"];
  task: string;
  items: number;
  /** How many items have passed. Undefined until all the runs have been read. */
  done?: number;
  /** How many items are counted under each word, such as "accepted" or "not started". */
  tally: [string, number][];
  /** What the whole group has cost. */
  cost: Pick<RunRow, "usd" | "unconfirmedUsd" | "replayed">;
  budgetUsd?: number;
  stages?: StageRow[];
  /** Why the group was cut short, and how to go on. */
  stop?: { reason: string | null; detail: string; command: string; advice?: BudgetAdvice };
  /** The limits that items have reached, which a resume must raise to take those items further. */
  limitsReached?: Raise["limit"][];
  /** Whether a resume would take any item further. */
  canResume?: boolean;
  canCancel?: boolean;
  canRemove?: boolean;
  /** What the accepted items' records can be merged into. None, if no item has records. */
  formats: ResultFormat[];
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
    const record = await batch.refresh();
    const [kind, task, items] = [record.work.kind, record.task, batch.items.length];
    const sum = (key: "usd" | "unconfirmedUsd"): number => toUsd(rows.reduce((all, row) => all + toNanos(row[key]), 0));
    const cost = {
      usd: sum("usd"),
      unconfirmedUsd: sum("unconfirmedUsd"),
      replayed: record.recipe.replay !== undefined,
    };
    const formats = kind === "each" && rows.some(({ output }) => output?.records) ? ResultFormat.options : [];
    const facts = {
      kind,
      task,
      items,
      cost,
      formats,
      budgetUsd: record.nanos === undefined ? undefined : toUsd(record.nanos),
    };
    if (!isWhole) return { ...facts, tally: tally(rows) };
    if (kind !== "pipeline" && rows.length === items && rows.every(hasPassed))
      return { ...facts, done: items, tally: tally(rows), canRemove: true };

    const absent = await statesWithoutRun(batch);
    const runs = new Map(rows.map((row) => [row.id, row]));
    const states = batch.items.map(
      (item): ItemCost => runs.get(item.run) ?? { id: null, usd: 0, unconfirmedUsd: 0, ...absent(item) },
    );
    const all = markBlocked(batch, states);
    const { status, reason, detail } = groupStateOf(record, judged(all));
    const advice = budgetAdvice(record, reason, all);
    const limited =
      kind === "compare" || status === "running" || status === "cancelled" ? [] : all.filter(isAtOwnLimit);
    return {
      ...facts,
      done: all.filter(hasPassed).length,
      tally: tally(all),
      limitsReached: LIMITS.filter((limit) => limited.some(({ reason }) => reason === limit)),
      canRemove: status !== "running" && rows.length > 0,
      stages: kind === "pipeline" ? stagesOf(batch, all, runs) : undefined,
      canResume: status !== "running" && all.some((item) => goesOn(record, item)),
      canCancel: status !== "cancelled" && all.some((item) => isUnfinished(item) || item.status === "stopped"),
      stop:
        status === "stopped" && detail !== null
          ? { reason, detail, command: resumeCommand(record, advice), advice }
          : undefined,
    };
  }
}

/** The items that have a run come first. */
function tally(states: ItemState[]): [string, number][] {
  const sorted = states.toSorted((a, b) => Number(!a.id) - Number(!b.id) || a.status.localeCompare(b.status));
  return Array.from(Map.groupBy(sorted, tallyOf), ([word, { length }]) => [word, length]);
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
