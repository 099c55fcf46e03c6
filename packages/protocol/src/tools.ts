import { z } from "zod";

export const ToolName = z.enum([
  "list_files",
  "read_file",
  "search",
  "write_file",
  "edit_file",
  "run_code",
  "check",
  "submit",
  "delegate",
  "report",
]);
export type ToolName = z.infer<typeof ToolName>;

/** Where the host keeps results that are too long for a prompt. Any agent may have files here. */
export const RESULTS_FOLDER = ".results/";
