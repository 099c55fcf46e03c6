import type { RowsSummary } from "@errand/protocol";
import type { VNode } from "preact";
import { apiLink } from "../api.ts";
import { count, percent, whole } from "../format.ts";
import { Card, Fold, Grid } from "../parts/layout.tsx";
import type { RunProps } from "./reading.ts";

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

/** How far a table has come, the rows that failed, and the rows on which the two models disagreed. */
export function Rows({ run, rows }: Pick<RunProps, "run"> & { rows: RowsSummary }): VNode {
  const { total, done, failed, failures, byStrong, audit } = rows;
  return (
    <Card
      title="Rows"
      aside={
        <span class="meta">
          {done > 0 && run.status !== "accepted" && (
            <a href={apiLink(`/runs/${run.id}/result/partial`)}>Download the partial table</a>
          )}
          {!!audit?.disagreed && (
            <a href={apiLink(`/runs/${run.id}/result/disagreements`)}>Download the disagreements</a>
          )}
        </span>
      }
    >
      <progress aria-label="Rows answered" value={done} max={total} />
      <p>
        {whole(done)} of {count(total, "row")} answered, {whole(byStrong)} by the strong model.
        {!!audit?.sampled && ` In a random sample, ${whole(audit.agreed)} of ${whole(audit.sampled)} agreed.`}
        {!!audit?.lowerBound && ` The audit's lower bound is ${percent(Math.floor(100 * audit.lowerBound) / 100)}.`}
      </p>
      <Listing
        name="failures"
        summary={`${count(failed, "row")} failed`}
        isCut={failures.length < failed}
        head={["Row", "Problem"]}
        lines={failures.map(({ row, file, problem }) => [file ? `${row} (${file})` : row, problem])}
      />
      <Listing
        name="disagreements"
        summary={`The models disagreed on ${count(audit?.disagreed ?? 0, "row")}`}
        isCut={new Set(audit?.disagreements.map(({ row }) => row)).size < (audit?.disagreed ?? 0)}
        head={["Row", "Field", "Cheap model", "Strong model"]}
        lines={audit?.disagreements.map(({ row, field, cheap, strong }) => [row, field, cheap, strong]) ?? []}
      />
    </Card>
  );
}

interface ListingProps {
  name: string;
  summary: string;
  isCut: boolean;
  head: string[];
  lines: unknown[][];
}

function Listing({ name, summary, isCut, head, lines }: ListingProps): VNode | null {
  if (lines.length === 0) return null;
  return (
    <Fold name={name} summary={summary}>
      {isCut && <p class="hint">These are only the first.</p>}
      <Grid label={summary} head={head} rows={lines.map((cells) => cells.map(textOf))} />
    </Fold>
  );
}
