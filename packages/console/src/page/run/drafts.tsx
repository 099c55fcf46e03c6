import type { VNode } from "preact";
import type { DraftsView } from "../../views/drafts.ts";
import { useView } from "../api.ts";
import { Scrolling } from "../parts/layout.tsx";

const EVERY_MS = 250;

/** The box has a fixed height, so that nothing below it moves as a reply grows. */
export function Drafts({ run }: { run: string }): VNode {
  const { view = [] } = useView<DraftsView>(`/runs/${run}/drafts`, {}, EVERY_MS);
  return (
    <div class="card drafts">
      <Scrolling label="Replies that are being written">
        {view.length === 0 && <p class="hint">A reply shows here while it is being written.</p>}
        {view.map(({ agent, text }) => (
          <div key={agent}>
            <h2>{agent} is writing</h2>
            <p class="text">{text}</p>
          </div>
        ))}
      </Scrolling>
    </div>
  );
}
