import { clip, messageOf } from "@errand/protocol";
import type { Sandbox } from "@errand/sandbox";
import type { CheckOutcome } from "../outcome.ts";
import { show } from "../problems.ts";
import type { TextFile } from "../records/format.ts";

const ERROR_LENGTH_MAX = 1000;
const LOADED = "errand:loaded";
const NO_DEFAULT = "must export a function as its default";

type Caller = Pick<Sandbox, "call">;

/** The problems that a script finds, or why it is broken. */
export async function runScript(
  sandbox: Caller,
  { path, text }: TextFile,
  output: unknown,
  inputs: TextFile[],
): Promise<CheckOutcome<string[]>> {
  const argument = { output, inputs: Object.fromEntries(inputs.map((input) => [input.path, input.text])) };
  const outcome = await call(sandbox, path, text, argument);
  if ("error" in outcome) return { error: `The check ${path} failed to run. Correct it: ${outcome.error}` };
  const { value } = outcome;
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return { value };
  return { error: `The check ${path} returned ${show(value)}. Make it return a list of strings, empty for a pass.` };
}

export async function loadProblem(sandbox: Caller, path: string, code: string): Promise<string | undefined> {
  const bare = await call(sandbox, path, code, null);
  if ("value" in bare) return undefined;
  if (bare.error.includes(NO_DEFAULT)) return `${path} ${NO_DEFAULT}: ({ output, inputs }) => string[].`;
  // A sound check also throws when it is given nothing. A last line that throws tells whether loading got that far.
  const marked = await call(sandbox, path, `${code}\n;throw new Error(${JSON.stringify(LOADED)});`, null);
  const loads = "error" in marked && marked.error.split("\n", 1)[0]?.includes(LOADED);
  return loads ? undefined : `${path} does not load. Correct it: ${bare.error}`;
}

async function call(sandbox: Caller, path: string, code: string, argument: unknown): Promise<CheckOutcome<unknown>> {
  const outcome = await sandbox.call({ code, path, argument }).catch((error) => ({ error: messageOf(error) }));
  return "error" in outcome ? { error: clip(outcome.error, ERROR_LENGTH_MAX) } : outcome;
}
