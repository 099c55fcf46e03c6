// How text, times and costs are shown, wherever a person reads them.
import type { ItemResult, ItemStatus } from "./state/batch-summary.ts";
import { dollars } from "./stored/money.ts";

/** Control characters but tab and newline, and those that reorder a line. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202A-\u202E\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text from a user, a model or a page stays text: it cannot move the cursor or retitle the window. */
export const inert = (text: string): string => text.replaceAll("\r\n", "\n").replace(UNSAFE, escaped);

export const oneLine = (text: string): string => inert(text.replaceAll(/\s+/g, " ").trim());

export function duration(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(1)}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${Math.floor(seconds % 60)}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export type ItemCost = Pick<ItemResult, "usd" | "unconfirmedUsd">;

export const stateOf = ({ status, reason }: ItemStatus): string =>
  status === "stopped" ? `stopped (${reason})` : reason === "blocked" ? reason : status;

/** Where some usage never arrived, a cost is known only to lie in a range. */
export const amountOf = ({ usd, unconfirmedUsd }: ItemCost): string =>
  unconfirmedUsd > 0 ? `${dollars(usd)} to ${dollars(usd + unconfirmedUsd)}` : dollars(usd);

export const describeCost = (bill: ItemCost & Pick<ItemResult, "replayed">): string =>
  `${amountOf(bill)}${bill.replayed ? " (replayed)" : ""}`;
