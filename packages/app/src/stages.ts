import { messageOf, UsageError } from "@errand/protocol";
import type { Stage, TaskFlags } from "@errand/task";

/**
 * What a stage's task is loaded with.
 * @param outputOf gives the input that another stage makes. Without it, such an input is empty
 */
export function stageFlags(
  { set, given, needs }: Stage,
  outputOf: (stage: string) => string | { content: string } = () => ({ content: "" }),
): TaskFlags {
  const made = Object.fromEntries(Array.from(needs, ([input, stage]) => [input, outputOf(stage)]));
  return { set, given: { ...given, inputs: { ...given.inputs, ...made } } };
}

/** Says which stage a mistake is in, since two stages may share a task. */
export async function inStage<T>({ name }: Stage, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw cause instanceof UsageError ? new UsageError(`Stage ${name}: ${messageOf(cause)}`, { cause }) : cause;
  }
}
