import type { App } from "@errand/app";
import type { Command } from "commander";
import { adderFor } from "./adding.ts";

const MEMORY_COMMANDS = [
  ["list [NAME]", "the memories, or one's files", "list ana@example.com"],
  ["read <NAME> <PATH>", "print a file", "read ana@example.com notes.md"],
  ["write <NAME> <PATH> [FILE]", "replace a file with FILE, or with stdin", "write ana@example.com notes.md mine.md"],
  ["edit <NAME> <PATH>", "open a file in $EDITOR", "edit ana@example.com notes.md"],
  ["rm <NAME> [PATH]", "delete a file, or the whole memory", "rm ana@example.com"],
] as const;

const SCRIPT_COMMANDS = [
  ["list [NAME]", "the saved scripts, or one name's", "list"],
  ["read <NAME> [SCRIPT]", "print a name's latest script, or another", "read example.com"],
  ["rm <NAME> [SCRIPT]", "drop all of a name's scripts, or one", "rm example.com 5b1e07c2"],
] as const;

/** The commands for what outlives a run. */
export function addStores(program: Command): void {
  const memory = program
    .command("memory")
    .description("list, read, edit and delete what runs remember")
    .addHelpText("after", "\nExample:\n  errand memory list");
  for (const [usage, help, example] of MEMORY_COMMANDS) {
    const verb = async (c: Command, app: App): Promise<number> =>
      (await import("../commands/memory.ts")).memory(app, c.name(), c.args, c.optsWithGlobals());
    adderFor(memory)(usage, help, `memory ${example}`, [], verb);
  }
  const scripts = program
    .command("scripts")
    .description("list, read and drop the scripts that `reuse` has kept")
    .addHelpText("after", "\nExample:\n  errand scripts list");
  for (const [usage, help, example] of SCRIPT_COMMANDS) {
    const verb = async (c: Command, app: App): Promise<number> =>
      (await import("../commands/scripts.ts")).scripts(app, c.name(), c.args, c.optsWithGlobals());
    adderFor(scripts)(usage, help, `scripts ${example}`, [], verb);
  }
}
