import { ERROR_CHARS_MAX } from "../limits.ts";
import { ask } from "./host.ts";
import { flush } from "./output.ts";
import { tree } from "./tree.ts";

/** Hands over the job's results. The host ignores whatever the isolate does afterwards, and disposes of it. */
export function finish({ value, error }: { value?: string; error?: string }): void {
  flush();
  ask("finish", { changes: tree.changes(), value, error: error?.slice(0, ERROR_CHARS_MAX + 1) });
}
