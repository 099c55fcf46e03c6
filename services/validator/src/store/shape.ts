import { guideFor } from "@errand/checks";
import type { Output } from "@errand/protocol";

export type RecordShape = Awaited<ReturnType<typeof guideFor>>["recordShapes"][number];

/** What the output's schema says of a record that is saved. */
export async function recordShapeOf(output: Output): Promise<RecordShape | undefined> {
  const { recordShapes } = await guideFor(output);
  return recordShapes.find(({ names }) => output.store?.key.every((name) => names.includes(name))) ?? recordShapes[0];
}
