import { distance } from "fastest-levenshtein";
import type { CallContext, ReviewContext } from "../source.ts";
import type { InputSchema } from "./schemas.ts";

/** What `tool()` is given. */
export interface Definition {
  description?: string;
  inputSchema?: InputSchema;
  idempotent?: boolean;
  needsApproval?: boolean | ((args: unknown, context: ReviewContext) => unknown);
  execute(args: unknown, context: CallContext): unknown;
}

const KINDS: Record<string, string[]> = {
  description: ["string", "undefined"],
  inputSchema: ["object", "function", "undefined"],
  idempotent: ["boolean", "undefined"],
  needsApproval: ["boolean", "function", "undefined"],
  execute: ["function"],
};
const MARK = Symbol.for("errand.tool");
const SLIPS_MAX = 2;

/** An exported database client has an `execute` too, so that alone does not make a tool. */
function isTool(value: unknown): value is Definition {
  if (typeof value !== "object" || value === null) return false;
  return MARK in value || ("execute" in value && "inputSchema" in value);
}

/** The tools among a module's exports, by name. A default export is one tool, or an object of them. */
export function toolsOf({ default: main, ...named }: Record<string, unknown>, source: string): Map<string, Definition> {
  const tools = new Map<string, Definition>();
  for (const [name, value] of Object.entries(named)) if (isTool(value)) tools.set(name, checked(name, value));
  if (Array.isArray(main) && main.some(isTool)) throw new Error("A list gives its tools no names. Export each by name");
  for (const [key, value] of Object.entries(isTool(main) ? { default: main } : Object(main))) {
    if (!isTool(value) || [...tools.values()].includes(value)) continue;
    const name = key === "default" ? source : key;
    if (tools.has(name)) throw new Error(`Two of its tools are named ${name}. Rename one`);
    tools.set(name, checked(name, value));
  }
  if (tools.size > 0) return tools;
  throw new Error("It exports no tool. Add: export const NAME = tool({ description, inputSchema, execute })");
}

function checked(name: string, tool: Definition): Definition {
  const keys = Object.keys(KINDS);
  for (const unknown of Object.keys(tool).filter((key) => !keys.includes(key))) {
    const meant = keys.find((key) => !(key in tool) && distance(key.toLowerCase(), unknown.toLowerCase()) <= SLIPS_MAX);
    // A tool that was made for another SDK has keys of its own.
    if (!meant && !(MARK in tool) && tool.inputSchema) continue;
    const hint = meant ? ` Did you mean \`${meant}\`?` : "";
    throw new Error(`${name} has the key \`${unknown}\`.${hint} Use: ${keys.join(", ")}`);
  }
  for (const [key, kinds] of Object.entries(KINDS)) {
    if (kinds.includes(typeof Reflect.get(tool, key))) continue;
    const wanted = kinds.filter((kind) => kind !== "undefined").join(" or ");
    throw new Error(`The \`${key}\` of ${name} must be of type ${wanted}`);
  }
  return tool;
}
