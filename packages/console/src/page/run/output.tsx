import type { VNode } from "preact";
import type { DifferenceView, OutputView } from "../../views/output.ts";
import { apiLink } from "../api.ts";
import { count, whole } from "../format.ts";
import { Search } from "../parts/fields.tsx";
import { Card, Diff } from "../parts/layout.tsx";
import { Paged } from "../parts/pager.tsx";
import { Empty, Pending } from "../parts/states.tsx";
import { fileLink, link } from "../route.ts";
import { Download, FileContent } from "./file.tsx";
import { type RunProps, useRunView } from "./reading.ts";
import { Records } from "./records.tsx";
import { Rows } from "./rows.tsx";
import { AssuranceCard } from "./sources.tsx";

export function Output({ run, query }: RunProps): VNode {
  const { search, sort, order, page, at } = query;
  const { view, problem } = useRunView<OutputView>(run, "/output", { search, sort, order, page, at });
  if (!view) return <Pending problem={problem} />;
  if (view.kind === "none") {
    return (
      <>
        <Empty title={run.isOver ? "Nothing was accepted" : "Nothing has been accepted yet"}>
          What the agents wrote is among <a href={link(`/runs/${run.id}/files`)}>the run's files</a>.
        </Empty>
        {run.rows && <Rows run={run} rows={run.rows} />}
      </>
    );
  }
  const { file, formats = [] } = view;
  const aside = file ? (
    <span class="meta">
      <a href={fileLink(run.id, file)}>Source</a>
      <Download run={run.id} {...file} />
      {formats.length > 0 && (
        <span class="meta">
          <span class="hint">All records as</span>
          {formats.map((format) => (
            <a key={format} href={apiLink(`/runs/${run.id}/result/${format}`)}>
              {format}
            </a>
          ))}
        </span>
      )}
      {view.kind === "table" && view.hasSources.includes(true) && (
        <a href={apiLink(`/runs/${run.id}/result/sources`)}>All sources</a>
      )}
    </span>
  ) : (
    <span class="hint">The task names no output, so nothing checked it</span>
  );
  return (
    <>
      {view.assurance && <AssuranceCard {...view.assurance} />}
      {run.hasDifference && file?.verdict === "accepted" && <Difference run={run} />}
      <Card title={file?.path ?? "The model's last word"} aside={aside}>
        {file?.verdict === "refused" && (
          <p class="notice bad">Nothing was accepted. This is the last file that the validator refused.</p>
        )}
        <search class="filters">
          <Search
            value={search}
            placeholder={view.kind === "table" ? "Words in any record, or #12" : "A phrase in the whole output"}
          />
        </search>
        {view.kind === "table" && <Records run={run} query={query} table={view} />}
        {view.kind === "text" && <FileContent run={run.id} id={file?.id} view={view} query={query} />}
        {view.kind === "diff" && (
          <Paged {...view.lines}>
            {view.lines.pages > 1 && (
              <p class="notice">
                This is part {view.lines.page} of {view.lines.pages} of a patch of {whole(view.lines.total)} lines.
              </p>
            )}
            {view.lines.total > 0 ? <Diff lines={view.lines.items} /> : <p>The inputs passed as they were.</p>}
          </Paged>
        )}
      </Card>
    </>
  );
}

function Difference({ run }: Pick<RunProps, "run">): VNode {
  const { view, problem } = useRunView<DifferenceView>(run, "/difference");
  if (!view) return <Pending problem={problem} />;
  return (
    <Card
      title="Difference from the last output"
      aside={
        view.more > 0 ? (
          <span class="hint">This is the first part, without {count(view.more, "more line")}</span>
        ) : undefined
      }
    >
      {view.lines.length > 0 ? <Diff lines={view.lines} /> : <p>The output is the same as the last.</p>}
    </Card>
  );
}
