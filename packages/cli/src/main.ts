import { SetupError } from "@errand/launcher";
import { messageOf, UsageError } from "@errand/protocol";
import { CommanderError } from "commander";
import { createProgram } from "./program/index.ts";
import { inert, paint, tell } from "./view/terminal.ts";

const EXIT_FAILED = 1;
const EXIT_BAD_USAGE = 2;

// The launcher stands for this process, so killing that ends this.
process.on("disconnect", () => process.exit(EXIT_FAILED));
// A reader that has had enough, like `head`, is no error.
process.stdout.on("error", () => process.exit());
process.stderr.on("error", () => {});

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_BAD_USAGE;
  tell(`${paint("red", "error:", process.stderr)} ${inert(messageOf(error))}`);
  if (process.env.ERRAND_LOG_LEVEL === "debug") console.error(error);
  return error instanceof UsageError || error instanceof SetupError ? EXIT_BAD_USAGE : EXIT_FAILED;
}

await createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    process.exitCode = report(error);
  });
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))),
);
process.exit();
