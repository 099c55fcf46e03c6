import { existsSync, statSync } from "node:fs";
import { subjectOfChat, subjectOfRun, type WhatifRow, type WhatifSubject, whatif } from "@errand/analysis/whatif";
import type { App } from "@errand/app";
import { count, dollars, inputTokens, oneLine } from "@errand/protocol";
import { withSubject } from "../subject.ts";
import { percent } from "../view/context.ts";
import { type JsonFlag, print, printJson, printTable } from "../view/terminal.ts";

interface WhatifFlags extends JsonFlag {
  policy?: string[];
  model?: string[];
  parentModel?: string;
  workerModel?: string;
}

const split = (lists: string[] | undefined): string[] | undefined =>
  lists?.flatMap((names) => names.split(",")).map((name) => name.trim());

/** `errand whatif` */
export async function price(app: App, source: string, flags: WhatifFlags): Promise<number> {
  const options = {
    loaded: await app.loadConfig(),
    policies: split(flags.policy),
    models: split(flags.model),
    choice: { parent: flags.parentModel, worker: flags.workerModel },
  };
  async function report(subject: WhatifSubject): Promise<number> {
    const { rows, notes } = await whatif(subject, options);
    const { name, bill } = subject;
    if (flags.json)
      printJson({ source: name, billedUsd: bill?.usd ?? null, replayed: bill?.replayed ?? false, notes, rows });
    else printRows(subject, rows, notes);
    return 0;
  }
  const isFile = existsSync(source) ? statSync(source).isFile() : /\.jsonl?$/i.test(source);
  if (isFile) return report(await subjectOfChat(app.resolve(source), app.env, options));
  return withSubject(app, source, async (_, run) => report(await subjectOfRun(run)));
}

function printRows({ name, histories, bill }: WhatifSubject, rows: WhatifRow[], notes: string[]): void {
  const steps = histories.reduce((sum, { steps }) => sum + steps.length, 0);
  print(
    `${oneLine(name)}: ${count(steps, "step")}${bill ? `, billed at ${dollars(bill.usd)}${bill.replayed ? " (replayed)" : ""}` : ""}\n`,
  );
  const cells = ({ policy, model, usd, cuts, summaries, tokens, largestRequest, overflows }: WhatifRow): string[] => {
    const full = rows.find((row) => row.policy === "full" && row.model === model)?.usd;
    const figures = [cuts, summaries, largestRequest].map((figure) => figure.toLocaleString("en-US"));
    const hits = percent(tokens.cacheRead / (inputTokens(tokens) || 1));
    return [
      oneLine(policy),
      oneLine(model),
      ...figures,
      hits,
      dollars(usd),
      full ? (usd / full).toFixed(2) : "",
      overflows > 0 ? `${overflows} too long` : "",
    ];
  };
  const head = ["policy", "model", "cuts", "summaries", "largest request", "cache hits", "cost"];
  const ofFull = rows.some(({ policy }) => policy === "full") ? "of full" : "";
  printTable([[...head, ofFull, ""], ...rows.map(cells)], 2, 8);
  print(`\n${notes.join("\n")}`);
}
