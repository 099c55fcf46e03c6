import { guideFor, type Judge } from "@errand/checks";
import type { RunHandle } from "@errand/client";

export interface Value {
  value: unknown;
  /** The schema describes the items of `value`, and not the whole. */
  eachRecord: boolean;
}

/** The accepted output as the validator read it: JSON parsed, lines and rows as typed records, and all else as text. */
export async function readValue(run: RunHandle, judge: Judge): Promise<Value | undefined> {
  const { output } = run.state.plan;
  const written = await run.output();
  if (!output || written === undefined) return undefined;
  const text = written.replace(/^\uFEFF+/, "");
  if (/\.json$/i.test(output.file)) return { value: JSON.parse(text), eachRecord: false };
  if (!/\.(jsonl|ndjson|[ct]sv)$/i.test(output.file)) return { value: written, eachRecord: false };

  const { verdict, records } = await judge.reread({ output, candidate: { path: output.file, text } });
  if (!records) throw new Error(`The output of run ${run.id} cannot be read here: ${JSON.stringify(verdict)}`);
  return { value: records, eachRecord: (await guideFor(output)).eachRecord };
}
