import { stripVTControlCharacters } from "node:util";
import { type Check, clip, type Files, localFiles, messageOf, nearest } from "@errand/protocol";
import type { Sandbox } from "@errand/sandbox";
import type { CheckOutcome } from "../outcome.ts";

const TAIL_LINES_MAX = 60;
const TAIL_CHARS_MAX = 4000;
const LINE_CHARS_MAX = 300;
/** A shorter line of a command, such as `done`, gives nothing away and turns up by chance. */
const TELLING_CHARS_MIN = 8;
const TRIAL_MS = 60_000;

type Command = Extract<Check, { kind: "command" }>;
type Shell = Pick<Sandbox, "command">;

/** The lines for the model if a command fails, none if it passes, or why it is broken. */
export async function runCommand(
  shell: Shell,
  { cwd, timeMs }: Command,
  code: string,
  files: Files,
): Promise<CheckOutcome<string[]>> {
  if (!hasFolder(files.sizes.keys(), cwd))
    return { value: [`The folder ${cwd} is gone, and a hidden check needs it.`] };
  try {
    const { status, error = "", output } = await shell.command({ code, cwd, files, timeMs });
    if (status === 0) return { value: [] };
    const how =
      status === undefined ? `did not finish. ${error.split(/(?<=\.) /, 1)}` : `exited with status ${status}.`;
    const tail = tailOf(conceal(output, code));
    return {
      value: [`A hidden command ${how} ${tail.length > 0 ? "Its output ends:" : "It printed nothing."}`, ...tail],
    };
  } catch (error) {
    return { error: cannotRun(error) };
  }
}

/** @param paths the inputs, and the output if it is a file */
export function cwdProblem({ cwd }: Command, paths: string[]): string | undefined {
  if (hasFolder(paths, cwd)) return undefined;
  const folders = new Set(paths.filter((path) => path.includes("/")).map((path) => path.replace(/\/[^/]*$/, "")));
  const similar = nearest(cwd, [...folders, ...Array.from(folders, (folder) => folder.replace(/\/.*/, ""))]);
  return `\`cwd\` is ${cwd}, which is no folder among the inputs. ${similar ? `The nearest is ${similar}.` : "Remove it."}`;
}

/** Whether there is a sandbox and, in it, the program that the command starts with. */
export async function startProblem(shell: Shell, code: string): Promise<string | undefined> {
  const [, program = "true"] = code.match(/^\s*(\w[\w.+-]*)(?: +[^ (]|\s*$)/) ?? [];
  try {
    const files = localFiles();
    const { status } = await shell.command({ code: `command -v ${program}`, files, timeMs: TRIAL_MS });
    if (status !== 1) return undefined;
    return `The sandbox has no ${program}. Install it under /usr or, for Python's, where ERRAND_PYTHON leads. For a package's, use npx.`;
  } catch (error) {
    return cannotRun(error);
  }
}

const cannotRun = (error: unknown): string => `A \`command\` check needs the sandbox's bash: ${messageOf(error)}`;

const hasFolder = (paths: Iterable<string>, folder: string): boolean =>
  folder === "" || Array.from(paths).some((path) => path.startsWith(`${folder}/`));

/** Shells and test runners echo what they were asked to run. */
function conceal(output: string, code: string): string {
  const lines = code.split("\n").map((line) => line.trim());
  const telling = lines.filter((line) => line.length >= TELLING_CHARS_MIN).sort((a, b) => b.length - a.length);
  return telling.reduce((text, line) => text.replaceAll(line, "[hidden]"), stripVTControlCharacters(output));
}

function tailOf(output: string): string[] {
  const tail = output
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .slice(-TAIL_LINES_MAX)
    .map((line) => clip(line.trimEnd(), LINE_CHARS_MAX));
  while (tail.join("\n").length > TAIL_CHARS_MAX) tail.shift();
  return tail;
}
