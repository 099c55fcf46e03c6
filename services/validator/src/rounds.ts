import { askGuard } from "@errand/bus";
import type { Command, RowsExamination } from "@errand/protocol";
import type { Validation } from "./validation.ts";

/** Checks the last round of a task's `rows`, and tells the guard what follows it. */
export async function tallyRound(
  { context, run, files, inputs, subject: { output } }: Validation,
  rows: RowsExamination,
  key: string,
): Promise<undefined> {
  const { checked, summary, next } = await context.judge.rows("tally", { ...rows, output, inputs });
  const account = { key, summary, checked: checked === undefined ? undefined : await files.put(checked) };
  const command: Command<"tally"> =
    "file" in next
      ? { ...account, records: await files.put(next.records), next: { table: await files.put(next.file) } }
      : { ...account, next };
  await askGuard(context.bus, run, "tally", command);
}
