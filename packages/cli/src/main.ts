import { SetupError } from "@errand/launcher";
import { inert, messageOf, UsageError } from "@errand/protocol";
import { CommanderError } from "commander";
import { createProgram } from "./program/index.ts";
import { paint, tell } from "./view/terminal.ts";

const EXIT_FAILED = 1;
const EXIT_BAD_USAGE = 2;

// Under an old Node the user sees only the launcher's process, so this process ends when the launcher is killed.
process.on("disconnect", () => process.exit(EXIT_FAILED));
// A command goes on without its stdout, since it may be driving runs. A reader that has had enough, like `head`, is no error.
let lostOutput: Error | undefined;
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") lostOutput ??= error;
});
process.stderr.on("error", () => {});

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_BAD_USAGE;
  tell(`${paint("red", "error:", process.stderr)} ${inert(messageOf(error))}`);
  if (process.env.ERRAND_LOG_LEVEL === "debug") console.error(error);
  return error instanceof UsageError || error instanceof SetupError ? EXIT_BAD_USAGE : EXIT_FAILED;
}

const flush = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((flushed) => stream.write("", flushed));

await createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    process.exitCode = report(error);
  });
await flush(process.stdout);
if (lostOutput) {
  const code = report(new Error(`Cannot write to stdout (${lostOutput.message}).`));
  process.exitCode ||= code;
}
await flush(process.stderr);
process.exit();
