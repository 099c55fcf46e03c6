import type { Command } from "commander";
import { adderFor } from "./adding.ts";

const MEMORY_COMMANDS = [
  ["list [NAME]", "the memories, or one's files", "list ana@example.com"],
  ["read <NAME> <PATH>", "print a file", "read ana@example.com notes.md"],
  ["write <NAME> <PATH> [FILE]", "replace a file with FILE, or with stdin", "write ana@example.com notes.md mine.md"],
  ["edit <NAME> <PATH>", "open a file in $EDITOR", "edit ana@example.com notes.md"],
  ["rm <NAME> [PATH]", "delete a file, or the whole memory", "rm ana@example.com"],
] as const;

/** The commands for what outlives a run. */
export function addKept(program: Command): void {
  const memory = program.command("memory").description("list, read, edit and delete what runs remember");
  for (const [usage, help, example] of MEMORY_COMMANDS) {
    const verb = async (c: Command): Promise<number> =>
      (await import("../commands/memory.ts")).memory(c.name(), c.args, c.optsWithGlobals());
    adderFor(memory)(usage, help, `memory ${example}`, [], verb);
  }
}
