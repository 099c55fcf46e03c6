import { DEFAULT_TOOL_TIMEOUT, Duration, type ToolResult, type ToolSource } from "@errand/protocol";

const TIMER_MS_MAX = 2 ** 31 - 1;

/** Where a run's tools come from. */
export interface Site {
  sources: Record<string, ToolSource>;
  /** The config's. Paths start here, and so do processes. */
  folder: string;
  /** What a module's tools see, and what `${VARIABLE}` reads. */
  env: NodeJS.ProcessEnv;
}

export interface ReviewContext {
  /** The arguments of this tool's earlier calls in the run. */
  calls: unknown[];
  labels: Record<string, string>;
}

export interface CallContext {
  idempotencyKey: string;
  labels: Record<string, string>;
  signal: AbortSignal;
}

export type Clearance = { arguments: unknown; needsApproval: boolean };
export type Review = { problem: string } | Clearance;
/** `halfDone` says why nobody knows whether the call took effect. */
export type Outcome = { result: ToolResult } | { halfDone: string };

/** A tool as its source describes it. */
export interface Offer {
  name: string;
  description: string;
  schema: unknown;
  idempotent: boolean;
}

/** A module or an MCP server. What it says may hold secrets. */
export interface Source {
  /** `variables` are the names that it may look up in the environment. */
  list(): Promise<{ offers: Offer[]; warnings: string[]; variables?: string[] }>;
  /** Rejects with what is wrong. */
  review(name: string, args: unknown, context: ReviewContext): Promise<Clearance>;
  /** Rejects only if the call cannot have begun. */
  call(name: string, args: unknown, context: CallContext): Promise<Outcome>;
  close(): Promise<void>;
}

export interface Deadline {
  ms: number;
  /** As the user wrote it. */
  text: string;
}

export function deadlineOf({ timeout = DEFAULT_TOOL_TIMEOUT }: ToolSource): Deadline {
  return { ms: Math.min(Duration.parse(timeout), TIMER_MS_MAX), text: timeout };
}

export const CANCELLED = "the call was cancelled";
export const CLOSING = "errand is shutting down";
export const overdue = ({ text }: Deadline): string => `it did not finish within its timeout of ${text}`;
