import { readFileSync } from "node:fs";
import { Command } from "commander";
import { packageFile } from "../build.ts";
import { adderFor } from "./adding.ts";
import { addConsole } from "./console.ts";
import { addKept } from "./kept.ts";
import { addMcp } from "./mcp.ts";
import { addPeople } from "./people.ts";
import { addRemoval } from "./removal.ts";
import { addRuns } from "./runs.ts";
import { addStack } from "./stack.ts";

export function createProgram(): Command {
  const { version }: { version: string } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const program = new Command("errand")
    .description("Agent work by cheap models that you need not trust: a checked result and an exact bill.")
    .version(version)
    .option("--json", "print only JSON on stdout")
    .option("--config <FILE>", "the operator's config (default: ERRAND_CONFIG, or ./errand.yaml)")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride();

  const add = adderFor(program);
  for (const group of [addRuns, addRemoval, addPeople, addConsole, addMcp]) group(add);
  addKept(program);
  addStack(add);
  return program;
}
