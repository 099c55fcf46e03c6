import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { DifferenceView, OutputView } from "../../views/output.ts";
import { count } from "../format.ts";
import { Card, Diff, Pager, Scrolling } from "../parts/layout.tsx";
import { Empty, Pending } from "../parts/states.tsx";
import { link } from "../route.ts";
import { Download, FileContent } from "./files.tsx";
import { type RunProps, useRunView } from "./reading.ts";
import { AssuranceCard, type Chosen, Sources } from "./sources.tsx";

export function Output({ run, query }: RunProps): VNode {
  const { view, problem } = useRunView<OutputView>(run, "/output", query);
  const [chosen, choose] = useState<Chosen>();
  if (!view) return <Pending problem={problem} />;
  if (view.kind === "none") {
    return (
      <Empty title={run.isOver ? "Nothing was accepted" : "Nothing has been accepted yet"}>
        What the agents wrote is among <a href={link(`/runs/${run.id}/files`)}>the run's files</a>.
      </Empty>
    );
  }
  const { file } = view;
  const aside = file ? (
    <span class="meta">
      {view.kind === "table" && <span class="hint">{count(view.rows.total, "record")}</span>}
      <a href={link(`/runs/${run.id}/files/${file.id}`, { path: file.path })}>Source</a>
      <Download run={run.id} {...file} />
    </span>
  ) : (
    <span class="hint">The task names no output, so nothing checked it</span>
  );
  return (
    <>
      {view.assurance && <AssuranceCard {...view.assurance} />}
      {run.hasDifference && view.kind !== "diff" && <Difference run={run} />}
      <Card title={file?.path ?? "The model's last word"} aside={aside}>
        {view.kind === "table" && <Records table={view} chosen={chosen} onChoose={choose} />}
        {view.kind === "text" && <FileContent run={run.id} id={file?.id} view={view} />}
        {view.kind === "diff" &&
          (view.lines.total > 0 ? <Diff lines={view.lines.items} /> : <p>The inputs passed as they were.</p>)}
      </Card>
      <Pager {...(view.kind === "table" ? view.rows : view.kind === "diff" ? view.lines : view)} />
      {chosen && (
        <Sources key={`${chosen.record} ${chosen.field}`} run={run} cell={chosen} onClose={() => choose(undefined)} />
      )}
    </>
  );
}

function Difference({ run }: Pick<RunProps, "run">): VNode {
  const { view, problem } = useRunView<DifferenceView>(run, "/difference");
  if (!view) return <Pending problem={problem} />;
  return (
    <Card
      title="Difference from the last output"
      aside={view.more > 0 ? <span class="hint">and {count(view.more, "more line")}</span> : undefined}
    >
      {view.lines.length > 0 ? <Diff lines={view.lines} /> : <p>The output is the same as the last.</p>}
    </Card>
  );
}

interface RecordsProps {
  table: Extract<OutputView, { kind: "table" }>;
  chosen: Chosen | undefined;
  onChoose(cell: Chosen): void;
}

function Records({ table: { columns, hasSources, first, rows }, chosen, onChoose }: RecordsProps): VNode {
  function renderCell(text: string, record: number, column: number): VNode | string {
    const field = columns[column] ?? "";
    if (!hasSources[column] || ["", "null", "[]"].includes(text)) return text;
    const isChosen = chosen?.record === record && chosen.field === field;
    return (
      <button type="button" title="Show its source" aria-pressed={isChosen} onClick={() => onChoose({ record, field })}>
        {text}
      </button>
    );
  }
  return (
    <Scrolling label="Records">
      <table class="records">
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.items.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>{renderCell(cell, first + row, column)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  );
}
