import type { Assurance } from "@errand/protocol";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SourcesView } from "../../views/sources.ts";
import { whole } from "../format.ts";
import { Card, Scrolling } from "../parts/layout.tsx";
import { Pending, Words } from "../parts/states.tsx";
import { FileLink } from "./notes.tsx";
import { type RunProps, useRunView } from "./reading.ts";

/** A cell of the output. Records count from 1. */
export interface Chosen {
  record: number;
  field: string;
}

export function Sources({ run, cell, onClose }: Pick<RunProps, "run"> & { cell: Chosen; onClose(): void }): VNode {
  const { view, problem } = useRunView<SourcesView>(run, "/sources", { record: `${cell.record}`, field: cell.field });
  // In a small window the panel scrolls, and starts with the value in sight.
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const [box, mark] = [panel.current?.querySelector(".scrolling"), panel.current?.querySelector("mark")];
    if (box && mark) box.scrollTop += mark.getBoundingClientRect().bottom - box.getBoundingClientRect().bottom + 24;
  }, [view]);
  const close = (
    <button type="button" class="quiet" onClick={onClose}>
      Close
    </button>
  );
  return (
    <aside ref={panel} class="sources" aria-label="Source of the chosen value" aria-live="polite">
      <Card title={`Record ${cell.record}, ${cell.field}`} aside={close}>
        {!view && <Pending problem={problem} />}
        {view?.places.length === 0 && <p class="hint">The value is in the inputs, but its place cannot be shown.</p>}
        <Scrolling label="Places in the inputs">
          {view?.places.map(({ file, page, start, before, marked, after }) => (
            <div key={`${file.id} ${start}`}>
              <p class="hint">
                <FileLink
                  run={run.id}
                  file={file}
                  query={page ? { page } : { at: `${start}`, length: marked.length }}
                />
                {page && `, page ${page}`}, at character {whole(start)}
              </p>
              <pre class="text">
                {before}
                <mark>{marked}</mark>
                {after}
              </pre>
            </div>
          ))}
        </Scrolling>
      </Card>
    </aside>
  );
}

export function AssuranceCard({ proven, unproven }: Assurance): VNode {
  return (
    <Card title="What the checks show">
      {proven.length > 0 && (
        <p>
          <strong>Proven.</strong> <Words text={proven.join(" ")} />
        </p>
      )}
      {unproven.length > 0 && (
        <p>
          <strong>Unproven.</strong> <Words text={unproven.join(" ")} />
        </p>
      )}
    </Card>
  );
}
