// How each row stands after the rounds so far.
import { auditOf, clip, type Disagreement, type Round, type RowsSummary } from "@errand/protocol";
import type { AuditState } from "../audit/audit.ts";
import type { Group } from "../audit/trust.ts";
import { fieldOf } from "../records/fields.ts";
import { canonical } from "../values.ts";
import { type Answer, cellsOf, type Outcome, type Table } from "./answers.ts";

const LISTED_MAX = 100;
const VALUE_MAX = 200;

/** A round with the outcome of each of its rows, in the order in which they were asked. Runs store this form. */
export interface CheckedRound extends Pick<Round, "purpose" | "sample"> {
  byStrong: boolean;
  outcomes: Outcome[];
}

export interface RowStanding {
  row: number;
  cheap?: Answer;
  strong?: Answer;
  isUnsure?: boolean;
  wasAskedOfStrong?: boolean;
  wasSampled?: boolean;
  /** The latest round that asked for the row, from 1. */
  lastRound?: number;
  /** Why the row's latest answer was refused. */
  problem?: string;
}

export const answerOf = ({ strong, cheap }: RowStanding): Answer | undefined => strong ?? cheap;

export class Standing {
  readonly rows: RowStanding[];
  readonly #table: Table;
  readonly #rounds: CheckedRound[];
  readonly #audited: string[];

  constructor(table: Table, rounds: CheckedRound[]) {
    this.#table = table;
    this.#rounds = rounds;
    this.#audited = auditOf(table.output)?.answerFields ?? [];
    this.rows = Array.from({ length: table.plan.total }, (_, index) => ({ row: index + 1 }));
    for (const [index, { outcomes, byStrong, sample }] of rounds.entries()) {
      for (const outcome of outcomes) {
        const row = this.at(outcome.row);
        row.lastRound = index + 1;
        row.wasAskedOfStrong ||= byStrong;
        row.wasSampled ||= sample !== undefined;
        row.problem = "problem" in outcome ? outcome.problem : undefined;
        if ("problem" in outcome) continue;
        row[byStrong ? "strong" : "cheap"] = outcome.answer;
        if (!byStrong) row.isUnsure = outcome.unsure;
      }
    }
  }

  at(row: number): RowStanding {
    return this.rows[row - 1] as RowStanding;
  }

  /** The rows that have the cheap model's answer, and for which the strong model could give none. */
  get unanswered(): RowStanding[] {
    return this.rows.filter(({ cheap, strong, wasAskedOfStrong }) => cheap && wasAskedOfStrong && !strong);
  }

  /** What an audit has seen, and what it has still to judge. */
  get evidence(): Pick<AuditState, "groups" | "samples" | "unanswered"> {
    const groups = new Map<string, Group>();
    for (const row of this.rows) {
      if (!row.cheap) continue;
      const { isUnsure = false } = row;
      const key = isUnsure ? "" : this.#audit(row.cheap);
      const group = groups.get(key) ?? {
        open: [],
        compared: { rows: 0, wrong: 0 },
        sampled: { rows: 0, wrong: 0 },
        isUnsure,
      };
      groups.set(key, group);
      if (!row.wasAskedOfStrong) group.open.push(row.row);
      const tallies = row.wasSampled ? [group.compared, group.sampled] : row.wasAskedOfStrong ? [group.compared] : [];
      for (const tally of tallies) {
        tally.rows++;
        tally.wrong += Number(!this.#agrees(row));
      }
    }
    const samples = this.#rounds.flatMap(({ sample, outcomes }) =>
      sample ? { ...sample, isWrong: outcomes.map(({ row }) => !this.#agrees(this.at(row))) } : [],
    );
    return { groups: [...groups.values()], samples, unanswered: this.unanswered.length };
  }

  disagreements(): Disagreement[] {
    return this.rows.flatMap(({ row, cheap, strong }) =>
      (cheap && strong ? this.#audited : [])
        .map((field) => ({ row, field, cheap: fieldOf(cheap, field) ?? null, strong: fieldOf(strong, field) ?? null }))
        .filter(({ cheap, strong }) => canonical(cheap) !== canonical(strong)),
    );
  }

  summary(lowerBound: number | null = null): RowsSummary {
    const failed = this.rows.filter((row) => row.problem !== undefined && !answerOf(row));
    const sampled = this.rows.filter(({ wasSampled }) => wasSampled);
    const disagreements = this.disagreements();
    const audit = {
      sampled: sampled.length,
      agreed: sampled.filter((row) => this.#agrees(row)).length,
      lowerBound,
      disagreed: new Set(disagreements.map(({ row }) => row)).size,
      disagreements: disagreements
        .slice(0, LISTED_MAX)
        .map((one) => ({ ...one, cheap: shortened(one.cheap), strong: shortened(one.strong) })),
    };
    return {
      total: this.rows.length,
      done: this.rows.filter(answerOf).length,
      failed: failed.length,
      failures: failed.slice(0, LISTED_MAX).map(({ row, problem = "" }) => ({ row, file: this.fileOf(row), problem })),
      byStrong: this.rows.filter(({ strong }) => strong).length,
      audit: this.#audited.length > 0 ? audit : null,
    };
  }

  fileOf(row: number): string | undefined {
    return this.#table.plan.shared && `${cellsOf(this.#table, row).file}`;
  }

  #agrees({ cheap, strong }: RowStanding): boolean {
    return !!cheap && !!strong && this.#audit(cheap) === this.#audit(strong);
  }

  /** The part of an answer that the audit compares. */
  #audit(answer: Answer): string {
    return canonical(this.#audited.map((field) => fieldOf(answer, field) ?? null));
  }
}

function shortened(value: unknown): unknown {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length > VALUE_MAX ? clip(text, VALUE_MAX) : value;
}
