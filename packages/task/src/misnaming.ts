import { posix } from "node:path";
import type { ResolvedTask } from "@errand/protocol";

/** The input that a flag most likely meant to replace, where it adds one that the goal never mentions. */
export function meantInput({ goal, inputs }: ResolvedTask, given: string): string | undefined {
  const { name, ext } = posix.parse(given);
  const isAlike = (other: string): boolean => (ext ? posix.extname(other) === ext : posix.parse(other).name === name);
  const [meant] = inputs.find(([other]) => other !== given && isAlike(other) && goal.includes(other)) ?? [];
  return meant && !goal.replaceAll(meant, "").includes(given) ? meant : undefined;
}
