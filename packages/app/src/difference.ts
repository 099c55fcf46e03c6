import { parseExactly, textOf, UsageError } from "@errand/protocol";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { RunHandle } from "./run.ts";

/** A diff's time grows with the square of its edits. */
const EDITS_MAX = 5000;

/** Whether a run's output can be compared with the output that was accepted before it. */
export const hasEarlierOutput = ({ plan, ended }: RunHandle["state"]): boolean =>
  plan.from?.output !== undefined && ended?.ending.status === "accepted";

/** How a follow-up's or a fork's output differs from the last output before it, as a unified diff. */
export async function readDifference(run: Pick<RunHandle, "state" | "read">): Promise<string> {
  const { id, plan, ended } = run.state;
  const before = plan.from?.output;
  if (ended?.ending.status !== "accepted" || !plan.output)
    throw new UsageError(`Run ${id} has no accepted output, so there is nothing to compare.`);
  if (!before)
    throw new UsageError(
      `Run ${id} does not go on from a run with an accepted output, so there is nothing to compare.`,
    );
  const after = { name: plan.output.file, file: ended.ending.file };
  if (before.file.hash === after.file.hash) return "";
  const [a, b] = [`a/${before.name}`, `b/${after.name}`];
  if (!textOf(before.file) || !textOf(after.file)) return `Binary files ${a} and ${b} differ\n`;

  const texts = await Promise.all([run.read(before.file), run.read(after.file)]);
  const isOneLine = texts.some((text) => !text.trim().includes("\n"));
  const [old = "", now = ""] = isOneLine && /\.(json|xlsx)$/i.test(after.name) ? texts.map(indented) : texts;
  if (old === now) return "";
  const options = { maxEditLength: EDITS_MAX, headerOptions: FILE_HEADERS_ONLY };
  return (
    createTwoFilesPatch(a, b, old, now, undefined, undefined, options) ??
    `Files ${a} and ${b} differ in more than ${EDITS_MAX} lines\n`
  );
}

/** JSON on one line would differ as a whole. */
function indented(text: string): string {
  try {
    return `${JSON.stringify(parseExactly(text), null, 2)}\n`;
  } catch {
    return text;
  }
}
