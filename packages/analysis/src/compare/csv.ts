import { inert, inputTokens, type Tokens } from "@errand/protocol";
import { stringify } from "csv-stringify/sync";
import type { Call } from "./calls.ts";
import { totalTokens } from "./figures.ts";
import { sum } from "./statistics.ts";
import type { Attempt, ComparisonSummary } from "./summary.ts";

type Columns<Row> = Record<string, (row: Row) => string | number | boolean | null | undefined>;

const tokenColumns = <Row>(of: (row: Row) => Tokens | undefined): Columns<Row> => {
  const figure = (get: (tokens: Tokens) => number) => (row: Row) => {
    const tokens = of(row);
    return tokens && get(tokens);
  };
  return {
    inputTokens: figure(inputTokens),
    uncachedInputTokens: figure((tokens) => tokens.uncachedInput),
    cacheReadTokens: figure((tokens) => tokens.cacheRead),
    cacheWriteTokens: figure((tokens) => tokens.cacheWrite),
    outputTokens: figure((tokens) => tokens.output),
    reasoningTokens: figure((tokens) => tokens.reasoning),
  };
};

/** @param note what the recordings say of themselves, in a replay */
export function runsCsv({ runs }: ComparisonSummary, note: string): string {
  return csv(runs, {
    run: (run) => run.id,
    variant: (run) => run.variant,
    attempt: (run) => run.attempt,
    status: (run) => run.status,
    reason: (run) => run.reason,
    usd: (run) => run.usd,
    unconfirmedUsd: (run) => run.unconfirmedUsd,
    seconds: (run) => run.seconds,
    repairs: (run) => run.repairs,
    steps: (run) => sum(run.agents.map(({ steps }) => steps)),
    ...tokenColumns<Attempt>((run) => totalTokens(run.agents)),
    reused: (run) => run.reused,
    startedAt: (run) => run.startedAt,
    detail: (run) => run.detail,
    replayed: (run) => run.replayed,
    note: () => note,
  });
}

export function callsCsv({ runs }: ComparisonSummary, calls: Map<string, Call[]>, note: string): string {
  const rows = runs.flatMap((run) => (calls.get(run.id) ?? []).map((call, index) => ({ run, index, ...call })));
  return csv(rows, {
    run: ({ run }) => run.id,
    variant: ({ run }) => run.variant,
    attempt: ({ run }) => run.attempt,
    call: (call) => call.index + 1,
    agent: (call) => call.agent,
    role: (call) => call.role,
    model: (call) => call.model,
    step: (call) => call.step,
    purpose: (call) => call.purpose,
    usd: (call) => call.usd,
    unconfirmedUsd: (call) => call.unconfirmedUsd,
    seconds: (call) => call.seconds,
    ...tokenColumns<Call>((call) => call.tokens),
    startedAt: (call) => call.startedAt,
    replayed: ({ run }) => run.replayed,
    note: () => note,
  });
}

/** The byte order mark has a spreadsheet read it as UTF-8, and no cell can be taken for a formula. */
function csv<Row>(rows: Row[], columns: Columns<Row>): string {
  const cells = rows.map((row) => Object.values(columns).map((cell) => cell(row)));
  return stringify([Object.keys(columns), ...cells], {
    bom: true,
    record_delimiter: "windows",
    quoted_match: /[\n;]/,
    escape_formulas: true,
    cast: { boolean: String, string: inert },
  });
}
