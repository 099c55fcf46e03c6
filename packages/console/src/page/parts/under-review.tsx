import type { VNode } from "preact";
import type { FileView } from "../../views/files.ts";
import type { Item } from "../../views/inbox.ts";
import { RARELY_MS, useView } from "../api.ts";
import { link } from "../route.ts";
import { Scrolling } from "./layout.tsx";
import { Pending } from "./states.tsx";

/** The output that a person is to approve. Its box has a fixed height, so that the buttons do not move as it loads. */
export function UnderReview({ run, output }: { run: string; output: NonNullable<Item["output"]> }): VNode {
  const path = `/runs/${run}/files/${output.hash}-${output.size}`;
  const { view, problem } = useView<FileView>(path, {}, RARELY_MS);
  return (
    <>
      <div class="under-review">
        <Scrolling label={output.file}>
          {view?.part && (
            <p class="notice warn">This is part 1 of {view.pages}. Open the whole file before you decide.</p>
          )}
          {view ? <pre class="text">{view.text}</pre> : <Pending problem={problem} />}
        </Scrolling>
      </div>
      <p class="hint">
        <a href={link(path, { path: output.file })}>Open the whole file</a>
      </p>
    </>
  );
}
