import type { VNode } from "preact";
import type { FilesView } from "../../views/files.ts";
import { bytes } from "../format.ts";
import { Search } from "../parts/fields.tsx";
import { Paged } from "../parts/pager.tsx";
import { Empty, Pending } from "../parts/states.tsx";
import { Whose } from "./file.tsx";
import { FileLink } from "./notes.tsx";
import { type RunProps, useRunView } from "./reading.ts";

export function Files({ run, query }: RunProps): VNode {
  const { view, problem } = useRunView<FilesView>(run, "/files", query);
  if (!view) return <Pending problem={problem} />;
  return (
    <>
      <search class="filters">
        <Search value={query.search} placeholder="A path or an agent" />
      </search>
      {view.files.total === 0 ? (
        <Empty title={query.search ? "No file matches" : "No files"}>
          {!query.search && "The task has no inputs, and no agent has written one."}
        </Empty>
      ) : (
        <Paged {...view.files}>
          <div class="card flush">
            <table class="files" aria-label="Files">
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
                  <tr key={`${file.agent} ${file.path} ${file.id}`}>
                    <th scope="row">
                      <FileLink run={run.id} file={file} />
                    </th>
                    <td>
                      <Whose run={run} version={file} />
                    </td>
                    <td class="number">{bytes(file.size)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </Paged>
      )}
    </>
  );
}
