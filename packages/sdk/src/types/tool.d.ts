import type { StandardSchemaV1 } from "@standard-schema/spec";

export interface Tool<Args> {
  /** What the model is told about the tool. */
  description?: string;
  /** A Standard Schema such as zod's, which types the arguments, or a JSON Schema. Default: no arguments. */
  inputSchema?: StandardSchemaV1<unknown, Args> | { readonly [keyword: string]: unknown };
  /** Whether a call that was cut off may be made again, with the same key. Default: a person is asked. */
  idempotent?: boolean;
  /** Default: true. `calls` are the arguments of this tool's earlier calls in the run. */
  needsApproval?:
    | boolean
    | ((args: Args, context: { calls: Args[]; labels: Record<string, string> }) => boolean | Promise<boolean>);
  /** The model gets what it returns or throws. A `Blob` or `Uint8Array` becomes a file, and an image is shown too. */
  execute(
    args: Args,
    context: { idempotencyKey: string; labels: Record<string, string>; signal: AbortSignal },
  ): unknown;
}

/** Defines a tool. Export it from a module that the config names. */
export function tool<Args>(definition: Tool<Args> & { inputSchema: StandardSchemaV1<unknown, Args> }): Tool<Args>;
// biome-ignore lint/suspicious/noExplicitAny: a JSON Schema gives no type, but the arguments have passed it.
export function tool<Args = Record<string, any>>(definition: Tool<Args>): Tool<Args>;
