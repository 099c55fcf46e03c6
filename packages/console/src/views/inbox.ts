import type { RunRow } from "@errand/app/watch/run-index";
import { describeClosedItem, type InboxItem, inboxOf, type Response, splitItemId } from "@errand/protocol";
import { missing } from "../problems.ts";
import type { ReadModel } from "../read-model.ts";
import type { Listing } from "./runs.ts";

const ITEMS_MAX = 100;

/** An inbox item with its arguments as JSON text, since a browser would round a long number in parsing it. */
export type Item = InboxItem & { argumentsJson: string | undefined };

export const itemOf = (item: InboxItem): Item => ({ ...item, argumentsJson: JSON.stringify(item.arguments, null, 2) });

export interface InboxView {
  /** The oldest. */
  items: (Item & Pick<RunRow, "task" | "labels">)[];
  total: number;
  isWhole: boolean;
}

export function inboxView({ rows, isWhole }: Listing): InboxView {
  const items = rows.flatMap(({ inbox, task, labels }) => inbox.map((item) => ({ ...itemOf(item), task, labels })));
  items.sort((a, b) => a.askedAt.localeCompare(b.askedAt));
  return { items: items.slice(0, ITEMS_MAX), total: items.length, isWhole };
}

/** The response that stands, or why there will be none. */
export type Decision = (Response & { at: number }) | { verb: "withdraw"; text: string };

export interface ItemView {
  /** Absent while the item waits. */
  decision?: Decision;
}

export async function itemView(model: ReadModel, id: string): Promise<ItemView> {
  const { run, item } = splitItemId(id) ?? missing(`The item ${id} does not exist.`);
  const { state } = await model.trace(run);
  if (inboxOf(state).some((open) => open.id === id)) return {};
  return {
    decision: state.external.responses.get(item) ?? { verb: "withdraw", text: describeClosedItem(state, item) },
  };
}
