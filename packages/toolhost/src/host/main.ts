// The process that holds a user's module. It takes one request at a time. Arguments come and go as JSON text, since
// the channel's own parsing would round a long number.
import { AsyncLocalStorage } from "node:async_hooks";
import { inspect, isDeepStrictEqual } from "node:util";
import { networkOf, routeGlobalFetch } from "@errand/network";
import { ATTACHMENT_BYTES_MAX, CHILD_KEPT_BYTES_MAX, RESULT_LENGTH_MAX } from "../limits.ts";
import type { CallContext, Offer, ReviewContext, ToolOutput } from "../source.ts";
import { type Definition, toolsOf } from "./exports.ts";
import { parseArguments, stringify } from "./numbers.ts";
import { type InputSchema, jsonSchemaOf, parse } from "./schemas.ts";

export type Requests = typeof requests;
/** A `spent` process should take no further call. */
export type Answer = ({ value: unknown } | { error: string }) & { spent: boolean };

const NO_ARGUMENTS = { type: "object", properties: {} };
const CAUSES_MAX = 4;

const send = process.send?.bind(process);
// Some libraries report to any parent that listens.
process.send = undefined;

const running = new AsyncLocalStorage<AbortController>();
let current: AbortController | undefined;
let spent = false;
let tools = new Map<string, Definition>();
/** What `approve` and `execute` act on. */
let prepared: { tool: Definition; value: unknown };

const schemaOf = (tool: Definition): InputSchema => tool.inputSchema ?? NO_ARGUMENTS;

const requests = {
  async load({ code, file, source }: { code: string; file: string; source: string }): Promise<Offer[]> {
    await routeGlobalFetch(networkOf(process.env));
    const text = `${code}\n//# sourceURL=${encodeURI(file)}`;
    tools = toolsOf(await import(`data:text/javascript;base64,${Buffer.from(text).toString("base64")}`), source);
    return Promise.all(
      Array.from(tools, async ([name, tool]) => {
        const schema = await jsonSchemaOf(schemaOf(tool)).catch((error: unknown) => {
          throw new Error(`The \`inputSchema\` of ${name} cannot be used: ${describe(error)}`);
        });
        return { name, description: tool.description ?? "", schema, idempotent: tool.idempotent ?? false };
      }),
    );
  },

  /**
   * Parses a call's arguments, with no side effect. Gives them with their defaults filled in, if that form parses to
   * the same value.
   */
  async prepare({ name, json }: { name: string; json: string }): Promise<{ problem: string } | { json: string }> {
    const tool = tools.get(name);
    if (!tool) return { problem: "its module no longer exports it" };
    const parsed = await parse(schemaOf(tool), json).catch((error: unknown) => ({ problem: describe(error) }));
    if ("problem" in parsed) return parsed;
    prepared = { tool, value: parsed.value };
    try {
      const filled = stringify(parsed.value);
      return { json: isDeepStrictEqual(await parse(schemaOf(tool), filled), parsed) ? filled : json };
    } catch {
      return { json };
    }
  },

  async approve({ calls, labels }: Pick<ReviewContext, "labels"> & { calls: string[] }): Promise<boolean> {
    const { tool, value } = prepared;
    if (typeof tool.needsApproval !== "function") return tool.needsApproval !== false;
    const earlier = calls.map(async (json) => {
      const parsed = await parse(schemaOf(tool), json);
      return "value" in parsed ? parsed.value : parseArguments(json).args;
    });
    return (await tool.needsApproval(value, { calls: await Promise.all(earlier), labels })) !== false;
  },

  async execute(context: Omit<CallContext, "signal">, signal: AbortSignal): Promise<ToolOutput> {
    const value = await prepared.tool.execute(prepared.value, { ...context, signal });
    if (value instanceof Blob || value instanceof Uint8Array) return attached(value);
    return { text: textOf(value).slice(0, RESULT_LENGTH_MAX + 1) };
  },
};

async function attached(value: Blob | Uint8Array): Promise<ToolOutput> {
  const [bytes, mediaType] = value instanceof Blob ? [await value.bytes(), value.type] : [value, ""];
  // The call has had its effect, so an error would mislead.
  if (bytes.length > ATTACHMENT_BYTES_MAX)
    return { text: `Done, but its file is lost: a result may have ${ATTACHMENT_BYTES_MAX / 1e6} MB.` };
  return { text: "", attachments: [{ base64: Buffer.from(bytes).toString("base64"), mediaType }] };
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    return stringify(value, jsonOf) ?? "";
  } catch {
    // The call has had its effect, so an error would mislead.
    return inspect(value, { depth: 4, maxStringLength: null });
  }
}

function jsonOf(value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (value instanceof Error) return { ...value, name: value.name, message: describe(value) };
  if (value instanceof Map) return Object.fromEntries(value);
  return value instanceof Set ? [...value] : value;
}

function describe(error: unknown): string {
  const text = error instanceof Error ? withCauses(error, CAUSES_MAX) : textOf(error);
  return text.replace(/data:text\/javascript;base64,[\w+/=]+/g, "the module").slice(0, RESULT_LENGTH_MAX + 1);
}

/** "fetch failed" says why only in its cause, which for a host with several addresses is a list with no message. */
function withCauses(error: Error, depth: number): string {
  const message = String(error.message);
  const cause: unknown = error.cause ?? (error instanceof AggregateError ? error.errors[0] : undefined);
  const why =
    cause instanceof Error && depth > 0 ? withCauses(cause, depth - 1) : typeof cause === "string" ? cause : "";
  return (message.includes(why) ? message : [message, why].filter(Boolean).join(": ")) || String(error.name);
}

process.on("message", async (message: "abort" | { name: keyof Requests; input: never }) => {
  if (message === "abort") return current?.abort();
  const call = new AbortController();
  current = call;
  const request: (input: never, signal: AbortSignal) => Promise<unknown> = requests[message.name];
  const answer = await running.run(call, request, message.input, call.signal).then(
    (value) => ({ value }),
    (error: unknown) => ({ error: describe(error) }),
  );
  current = undefined;
  send?.({ ...answer, spent: spent || process.memoryUsage.rss() > CHILD_KEPT_BYTES_MAX } satisfies Answer);
});

// An error from an earlier call's leftovers must not cut off the call in flight, or a call that is on its way.
process.on("uncaughtException", (error, origin) => {
  console.error(describe(error));
  spent = true;
  if (current && origin === "uncaughtException" && running.getStore() === current) process.exit(1);
});
process.on("disconnect", () => process.exit());
