// What `errand result` takes out of a run with `rows`, besides its accepted output.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { openJudge } from "@errand/app/load";
import { readDisagreements, readPartial } from "@errand/app/rows";
import type { RunHandle } from "@errand/app/run";
import { bytesOf, count, inert, oneLine, UsageError } from "@errand/protocol";
import { shown } from "@errand/task";
import { renderDisagreements } from "../view/rows.ts";
import { type JsonFlag, print, printJson, warn } from "../view/terminal.ts";

/** `errand result --partial` */
export async function printPartial(run: RunHandle, { json, out }: JsonFlag & { out?: string }): Promise<number> {
  await using judge = openJudge();
  const { file, records, rows } = await readPartial(run, judge);
  const { output, rows: plan } = run.state.plan;
  const total = plan?.total ?? 0;
  if (out !== undefined) {
    const path = resolve(out, (output?.file ?? "").replace(/\w+$/, "partial.$&"));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, file.content);
    if (json) printJson({ partial: true, rows, total, path });
    else print(oneLine(shown(path)));
  } else if (json) {
    printJson({ partial: true, rows, total, records: JSON.parse(records) });
  } else if (!process.stdout.isTTY) {
    process.stdout.write(file.content);
  } else if (file.text === undefined) {
    print(inert(bytesOf(file.content).toString()).trimEnd());
  } else {
    throw new UsageError("A workbook cannot be shown in a terminal. Send it to a file, or add --out FOLDER.");
  }
  if (run.state.ended?.ending.status !== "accepted")
    warn(`This table is partial, and is not an accepted output: it has ${rows} of ${count(total, "row")}.`);
  return 0;
}

/** `errand result --disagreements` */
export async function printDisagreements(run: RunHandle, { json }: JsonFlag): Promise<number> {
  await using judge = openJudge();
  const disagreements = await readDisagreements(run, judge);
  if (json) printJson(disagreements);
  else print(renderDisagreements(disagreements).join("\n") || "The two models did not disagree on any row.");
  return 0;
}
