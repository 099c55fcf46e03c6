import type { VNode } from "preact";
import type { FilesView, FileView } from "../../views/files.ts";
import { downloadLink } from "../api.ts";
import { bytes } from "../format.ts";
import { Card, Pager } from "../parts/layout.tsx";
import { Empty, Pending } from "../parts/states.tsx";
import { agentLink } from "../route.ts";
import { FileLink } from "./notes.tsx";
import { type RunProps, useRunView } from "./reading.ts";

export function Files({ run, query }: RunProps): VNode {
  const { view, problem } = useRunView<FilesView>(run, "/files", query);
  if (!view) return <Pending problem={problem} />;
  if (view.files.total === 0)
    return <Empty title="No files">The task has no inputs, and no agent has written one.</Empty>;
  return (
    <>
      <div class="card flush">
        <table aria-label="Files">
          <thead>
            <tr>
              <th scope="col">File</th>
              <th scope="col">Whose</th>
              <th scope="col" class="number">
                Size
              </th>
            </tr>
          </thead>
          <tbody>
            {view.files.items.map((file) => (
              <tr key={`${file.agent} ${file.path}`}>
                <th scope="row">
                  <FileLink run={run.id} file={file} />
                </th>
                <td>{file.agent ? <a href={agentLink(run.id, file.agent)}>{file.agent}</a> : "an input"}</td>
                <td class="number">{bytes(file.size)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Pager {...view.files} />
    </>
  );
}

/** Whatever its kind, a file is shown as its source. */
export function FilePage({ run, query: { path = "A file", page }, file }: RunProps & { file: string }): VNode {
  const { view, problem } = useRunView<FileView>(run, `/files/${file}`, { page });
  if (!view) return <Pending problem={problem} />;
  return (
    <>
      <Card title={path} aside={<Download run={run.id} id={file} path={path} />}>
        {view.text ? <pre class="text">{view.text}</pre> : <p class="hint">It is empty.</p>}
      </Card>
      <Pager {...view} />
    </>
  );
}

export const Download = ({ run, id, path }: { run: string; id: string; path: string }): VNode => (
  <a href={downloadLink(`/runs/${run}/files/${id}`)} download={path.split("/").at(-1)}>
    Download
  </a>
);
