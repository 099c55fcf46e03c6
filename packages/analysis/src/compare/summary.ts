import type { AgentSummary, BatchSummary, ItemResult } from "@errand/protocol";

export interface Attempt extends ItemResult {
  id: string;
  variant: string;
  attempt: number;
}

export type AgentTotal = Pick<AgentSummary, "id" | "role" | "model" | "steps" | "usd" | "unconfirmedUsd" | "tokens">;

export interface VariantSummary {
  name: string;
  settings: Record<string, string>;
  /** The attempts that passed or failed. An attempt that was cut short is `unfinished`, and only its cost counts. */
  attempts: number;
  accepted: number;
  unfinished: number;
  usdPerAccepted: number | null;
  passRate: number | null;
  passRateInterval: [number, number] | null;
  medianUsd: number | null;
  medianSeconds: number | null;
  repairs: number;
  /** The share of input tokens that were read from the provider's cache. */
  cacheHitRate: number | null;
  reused: number;
  usd: number;
  unconfirmedUsd: number;
  agents: AgentTotal[];
}

/** A comparison as users and their programs see it. Its fields are public. */
export interface ComparisonSummary extends Omit<BatchSummary, "status" | "runs" | "items" | "counts"> {
  status: BatchSummary["status"] | "finished";
  repeat: number;
  /** Whether the cheapest variant has been told apart from every other. */
  conclusive: boolean;
  verdict: string;
  notes: string[];
  variants: VariantSummary[];
  runs: Attempt[];
}
