import type { VNode } from "preact";
import type { FileView } from "../../views/files.ts";
import type { Item } from "../../views/inbox.ts";
import { useView } from "../api.ts";
import { link } from "../route.ts";
import { Scrolling } from "./layout.tsx";
import { Pending } from "./states.tsx";

/** A file never changes, so it is hardly worth asking for again. */
const POLL_MS = 3_600_000;

/** The output that a person is to approve. Its box has a fixed height, so that the buttons do not move as it loads. */
export function UnderReview({ run, output }: { run: string; output: NonNullable<Item["output"]> }): VNode {
  const path = `/runs/${run}/files/${output.hash}-${output.size}`;
  const { view, problem } = useView<FileView>(path, {}, POLL_MS);
  return (
    <>
      <div class="under-review">
        <Scrolling label={output.file}>
          {view ? <pre class="text">{view.text}</pre> : <Pending problem={problem} />}
        </Scrolling>
      </div>
      <p class="hint">
        {view && view.pages > 1 && `This is the first of ${view.pages} pages. `}
        <a href={link(path, { path: output.file })}>Open the whole file</a>
      </p>
    </>
  );
}
