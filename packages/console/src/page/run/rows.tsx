import type { RowsSummary } from "@errand/protocol";
import type { VNode } from "preact";
import { count, percent, whole } from "../format.ts";
import { Card, Scrolling } from "../parts/layout.tsx";

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

/** How far a table has come, the rows that failed, and the rows on which the two models disagreed. */
export function Rows({ rows: { total, done, failed, failures, byStrong, audit } }: { rows: RowsSummary }): VNode {
  return (
    <Card title="Rows">
      <progress aria-label="Rows answered" value={done} max={total} />
      <p>
        {whole(done)} of {count(total, "row")} answered, {whole(byStrong)} by the strong model.
        {!!audit?.sampled && ` In a random sample, ${whole(audit.agreed)} of ${whole(audit.sampled)} agreed.`}
        {!!audit?.lowerBound && ` The audit's lower bound is ${percent(Math.floor(100 * audit.lowerBound) / 100)}.`}
      </p>
      <Listing
        name={`${count(failed, "row")} failed`}
        head={["Row", "Problem"]}
        lines={failures.map(({ row, file, problem }) => [file ? `${row} (${file})` : row, problem])}
      />
      <Listing
        name={`The models disagreed on ${count(audit?.disagreed ?? 0, "row")}`}
        head={["Row", "Field", "Cheap model", "Strong model"]}
        lines={audit?.disagreements.map(({ row, field, cheap, strong }) => [row, field, cheap, strong]) ?? []}
      />
    </Card>
  );
}

function Listing({ name, head, lines }: { name: string; head: string[]; lines: unknown[][] }): VNode | null {
  if (lines.length === 0) return null;
  return (
    <details>
      <summary>{name}</summary>
      <Scrolling label={name}>
        <table>
          <thead>
            <tr>
              {head.map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {lines.map((cells) => (
              <tr key={`${cells[0]} ${cells[1]}`}>
                {head.map((title, index) => (
                  <td key={title}>{textOf(cells[index])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolling>
    </details>
  );
}
