import { packageVersion } from "@errand/stack/build";
import { Command } from "commander";
import { adderFor } from "./adding.ts";
import { addCompletion } from "./completion.ts";
import { addConsole } from "./console.ts";
import { groupHelp } from "./help.ts";
import { addMcp } from "./mcp.ts";
import { addPeople } from "./people.ts";
import { addRemoval } from "./removal.ts";
import { addRuns } from "./runs.ts";
import { addStack } from "./stack.ts";
import { addStores } from "./stores.ts";

export function createProgram(): Command {
  const program = new Command("errand")
    .description("Agent work by cheap models that you need not trust: a checked result and an exact bill.")
    .version(packageVersion())
    .option("--json", "print only JSON on stdout")
    .option("--config <FILE>", "the operator's config (default: ERRAND_CONFIG, or ./errand.yaml)")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride();

  const add = adderFor(program);
  for (const group of [addRuns, addRemoval, addPeople, addConsole, addMcp]) group(add);
  addStores(program);
  addStack(add);
  addCompletion(program);
  groupHelp(program);
  return program;
}
