import { z } from "zod";
import { Duration } from "./duration.ts";

export const DEFAULT_TOOL_TIMEOUT = "60s";

const text = z.string().regex(/\S/, "it may not be blank");
/** YAML reads `8080` and `true` as a number and a boolean, but a process takes only text. */
const Word = z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** A Duration that stays text, as a config is parsed again when it crosses the bus. */
const Timeout = z.unknown().transform((value, context) => {
  const [issue] = Duration.safeParse(value).error?.issues ?? [];
  if (issue) context.addIssue({ code: "custom", message: issue.message });
  return String(value);
});

const Keys = z
  .strictObject({
    module: text,
    command: text,
    args: z.array(Word),
    env: z.record(z.string().regex(/^[^=\s\0]+$/, "a variable's name has no = and no spaces"), Word),
    url: z.url({ protocol: /^https?$/, error: "give a whole address, such as http://127.0.0.1:3001/mcp" }),
    headers: z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "a header's name has no : and no spaces"), Word),
    timeout: Timeout,
    needsApproval: z.union([z.boolean(), z.array(text)]),
  })
  .partial();
type Keys = z.infer<typeof Keys>;

const KINDS = ["module", "command", "url"] as const;
const GOES_WITH = { args: "command", env: "command", headers: "url" } as const;

export type ModuleSource = { module: string } & Pick<Keys, "timeout">;
export type CommandSource = { command: string } & Pick<Keys, "args" | "env" | "timeout" | "needsApproval">;
export type UrlSource = { url: string } & Pick<Keys, "headers" | "timeout" | "needsApproval">;
export type ToolSource = ModuleSource | CommandSource | UrlSource;

/** The value of `tools.NAME` in `errand.yaml`. Not a union, so that a mistake is explained against every key. */
export const ToolSource = Keys.transform((keys, context) => {
  const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: "custom", message, path });
  // A misspelt key is the cause of whatever else is wrong.
  if (context.issues.length > 0) return z.NEVER;
  const [kind, second] = KINDS.filter((key) => keys[key] !== undefined);
  if (!kind) refuse("give `module` (a file of tools), or an MCP server's `command` or `url`");
  else if (second) refuse(`give \`${kind}\` or \`${second}\`, not both`, second);
  else {
    for (const [key, owner] of Object.entries(GOES_WITH)) {
      if (key in keys && owner !== kind) refuse(`it goes with \`${owner}\`, not \`${kind}\`. Remove it`, key);
    }
    if (kind === "module" && "needsApproval" in keys) {
      refuse("a module's tools say this themselves. Move it into tool({ … })", "needsApproval");
    }
  }
  return keys as ToolSource;
});
