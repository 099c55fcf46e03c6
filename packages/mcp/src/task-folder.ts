import { realpath } from "node:fs/promises";
import { basename, dirname, relative } from "node:path";
import { clip, digest, messageOf, usd } from "@errand/protocol";
import { isInside, outlineTask, type TaskOutline } from "@errand/task";
import { globby } from "globby";

/** Clients put the server's name before it, and models take 64 characters in all. */
const NAME_LENGTH_MAX = 40;
const GOAL_LENGTH_MAX = 1200;
const INPUTS_SHOWN = 20;

/** The tasks under a folder. It is read anew for each request, so an edit counts at once. */
export class TaskFolder {
  readonly folder: string;
  private readonly reserved: string[];
  private readonly warn: (warning: string) => void;
  private readonly told = new Set<string>();

  /** @param reserved names that no task's tool may have */
  constructor(folder: string, reserved: string[], warn: (warning: string) => void) {
    this.warn = warn;
    this.folder = folder;
    this.reserved = reserved;
  }

  /** `tasks` go by their tools' names. `problems` say why any other is left out. */
  async read(): Promise<{ tasks: Map<string, TaskOutline>; problems: string[] }> {
    const paths = await globby("**/task.{yaml,yml}", {
      cwd: this.folder,
      absolute: true,
      ignore: ["**/node_modules/**"],
      followSymbolicLinks: false,
      suppressErrors: true,
    });
    const outlines: TaskOutline[] = [];
    const problems: string[] = [];
    for (const path of paths.sort()) {
      try {
        if (isInside(this.folder, await realpath(path))) outlines.push(await outlineTask(path));
      } catch (error) {
        problems.push(messageOf(error));
      }
    }
    for (const problem of problems.filter((one) => !this.told.has(one))) {
      this.told.add(problem);
      this.warn(`A task is left out. ${problem}`);
    }
    const taken = [...this.reserved, ...outlines.map(plainName)];
    const nameOf = (outline: TaskOutline): string => {
      const name = plainName(outline);
      const isShared = taken.indexOf(name) !== taken.lastIndexOf(name);
      // The suffix comes from the task's path, so that a name never passes from one task to another.
      return isShared ? `${name}_${digest(relative(this.folder, outline.path)).slice(0, 6)}` : name;
    };
    return { tasks: new Map(outlines.map((outline) => [nameOf(outline), outline])), problems };
  }
}

const legal = (text: string): string =>
  text
    .normalize("NFKD")
    .replaceAll(/\p{M}/gu, "")
    .replaceAll(/[^\w-]+/g, "_")
    .replace(/^_+|_+$/g, "")
    .slice(0, NAME_LENGTH_MAX);

const plainName = ({ name, path }: TaskOutline): string => legal(name) || legal(basename(dirname(path))) || "task";

/** What a client's model is told of a task. It says nothing of the checks, some of which are hidden. */
export function describeTask({ task: { goal, inputs = [], output, memory, reuse }, limits }: TaskOutline): string {
  const names = Array.isArray(inputs)
    ? inputs.map((input) => (typeof input === "string" ? input : input.path))
    : Object.keys(inputs);
  const labels = new Set(Array.from(`${memory} ${reuse}`.matchAll(/\{\s*labels\.([^{}]+?)\s*\}/g), ([, key]) => key));
  const gives = output?.changes ? "a checked patch" : output ? `${output.file}, checked` : "an answer, unchecked";
  return [
    clip(goal.trim(), GOAL_LENGTH_MAX),
    "",
    ...(names.length > 0 ? [`Inputs, which you may replace: ${names.slice(0, INPUTS_SHOWN).join(", ")}.`] : []),
    ...(labels.size > 0 ? [`Labels that it needs: ${[...labels].join(", ")}.`] : []),
    `Other models do this, for at most ${usd(limits.nanos)}. It gives ${gives}, and the cost.`,
  ].join("\n");
}
