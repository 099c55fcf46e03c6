import { z } from "zod";
import { ToolDefinition } from "./model.ts";

/** The built-in tools. The user's tools cannot have these names, except that a user's `view` takes its place. */
export const ToolName = z.enum([
  "list_files",
  "read_file",
  "search",
  "view",
  "write_file",
  "edit_file",
  "run_code",
  "load_skill",
  "check",
  "submit",
  "delegate",
  "ask",
  "report",
]);
export type ToolName = z.infer<typeof ToolName>;

/** The tools that `strategy: recursive` adds. They are no `ToolName`, so the user's tools may have these names elsewhere. */
export const RecursiveTool = z.enum(["wait", "message", "stop"]);
export type RecursiveTool = z.infer<typeof RecursiveTool>;

/** Where the host keeps results that are too long for a prompt. Any agent may have files here. */
export const RESULTS_FOLDER = ".results/";
/** Results that a context policy has taken out of the prompt. */
export const MASKED_FOLDER = `${RESULTS_FOLDER}masked/`;
/** Code finds the text of the file PATH, where that differs from the bytes, at `/.text/PATH.txt`. */
export const TEXT_FOLDER = ".text/";
export const SKILLS_FOLDER = ".skills/";
export const MEMORY_FOLDER = "memory/";

export const Language = z.enum(["javascript", "python", "bash"]);
export type Language = z.infer<typeof Language>;

/** What a run pins of one of the user's tools. It holds no secret, address or path. */
export const UserTool = ToolDefinition.extend({
  /** The name of the tool's source in the config. */
  source: z.string(),
  /** The tool's name in its source. `name` may be an alias. */
  original: z.string(),
  idempotent: z.boolean(),
  /** The tool's whole schema, if `parameters` had to merge the choices or references at its root. */
  schema: ToolDefinition.shape.parameters.optional(),
});
export type UserTool = z.infer<typeof UserTool>;

/** The tool that a judge ends with. It is no `ToolName`, since a judge has none of the user's tools to clash with. */
export const VERDICT_TOOL = "verdict";
