import { DEFAULT_TOOL_TIMEOUT, Duration, type ToolResult, type ToolSource } from "@errand/protocol";

const TIMER_MS_MAX = 2 ** 31 - 1;

/** Where a run's tools come from. */
export interface ToolConfig {
  sources: Record<string, ToolSource>;
  /** The config's folder. Paths are relative to it, and processes start in it. */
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
/** What a tool returned. Binary content is in `attachments`, as base64. */
export type ToolOutput = Omit<ToolResult, "images"> & { attachments?: { base64: string; mediaType: string }[] };
/** `halfDone` says why nobody knows whether the call took effect. */
export type ToolOutcome = { result: ToolOutput } | { halfDone: string };

/** A tool as its source describes it. */
export interface Offer {
  name: string;
  description: string;
  schema: unknown;
  idempotent: boolean;
}

/** A module or an MCP server. Its answers may hold secrets. */
export interface Source {
  /** `variables` are the environment variables that the source may read. */
  list(): Promise<{ offers: Offer[]; warnings: string[]; variables?: string[] }>;
  /** Rejects with what is wrong. */
  review(name: string, args: unknown, context: ReviewContext): Promise<Clearance>;
  /** Rejects only if the call cannot have begun. */
  call(name: string, args: unknown, context: CallContext): Promise<ToolOutcome>;
  close(): Promise<void>;
}

export interface Deadline {
  ms: number;
  /** The timeout as the user wrote it. */
  text: string;
}

export function deadlineOf({ timeout = DEFAULT_TOOL_TIMEOUT }: ToolSource): Deadline {
  return { ms: Math.min(Duration.parse(timeout), TIMER_MS_MAX), text: timeout };
}

export const CANCELLED = "the call was cancelled";
export const CLOSING = "errand is shutting down";
export const overdue = ({ text }: Deadline): string => `it did not finish within its timeout of ${text}`;
