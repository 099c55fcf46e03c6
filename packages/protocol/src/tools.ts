import { z } from "zod";

/** The tools that errand brings. The user's own have other names. */
export const ToolName = z.enum([
  "list_files",
  "read_file",
  "search",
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

/** Where the host keeps results that are too long for a prompt. Any agent may have files here. */
export const RESULTS_FOLDER = ".results/";
/** Results that a context policy has taken out of the prompt. */
export const MASKED_FOLDER = `${RESULTS_FOLDER}masked/`;
export const SKILLS_FOLDER = ".skills/";
export const MEMORY_FOLDER = "memory/";
