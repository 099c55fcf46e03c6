import type { VNode } from "preact";
import type { FilesView, FileView } from "../../views/files.ts";
import { contentLink, SETTLED_MS, useView } from "../api.ts";
import { bytes } from "../format.ts";
import { Card, Pager } from "../parts/layout.tsx";
import { Empty, Pending } from "../parts/states.tsx";
import { agentLink } from "../route.ts";
import { FileLink } from "./notes.tsx";
import { Picture } from "./pictures.tsx";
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

export function FilePage({ run, query: { path = "A file", page }, file }: RunProps & { file: string }): VNode {
  const { view, problem } = useView<FileView>(`/runs/${run.id}/files/${file}`, { page }, SETTLED_MS);
  if (!view) return <Pending problem={problem} />;
  return (
    <>
      {view.picture && <Pager {...view} label="Pages, above" />}
      <Card title={path} aside={<Download run={run.id} id={file} path={path} />}>
        <FileContent run={run.id} id={file} view={view} />
      </Card>
      <Pager {...view} />
    </>
  );
}

/** A text is shown as its source, even if it is HTML or SVG. An image or a PDF's page stands beside its text. */
export function FileContent({ run, id, view }: { run: string; id?: string; view: FileView }): VNode {
  const { text, page, pages, isBinary, picture, problem } = view;
  if (!isBinary) return text ? <pre class="text">{text}</pre> : <p class="hint">It is empty.</p>;
  return (
    <div class="pair document">
      {picture && id && (
        <Picture
          src={contentLink(run, id, `pages/${page}`)}
          alt={pages > 1 ? `Page ${page}` : "The image"}
          {...picture}
        />
      )}
      {(text || !picture) && (
        <div>
          {problem && <p class="notice warn">{problem}</p>}
          <p class="hint">
            {text ? "The text that models and checks read" : "This file is not text. Download it to open it."}
          </p>
          {text && <pre class="text">{text}</pre>}
        </div>
      )}
    </div>
  );
}

export const Download = ({ run, id, path }: { run: string; id: string; path: string }): VNode => (
  <a href={contentLink(run, id, "download")} download={path.split("/").at(-1)}>
    Download
  </a>
);
