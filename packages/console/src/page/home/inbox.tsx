import type { VNode } from "preact";
import type { InboxView } from "../../views/inbox.ts";
import { useView } from "../api.ts";
import { whole } from "../format.ts";
import { Askings } from "../parts/asking.tsx";
import { Labels } from "../parts/facts.tsx";
import { Empty, Pending, StillReading } from "../parts/states.tsx";
import { link, useTitle } from "../route.ts";

export function Inbox(): VNode {
  const { view, problem } = useView<InboxView>("/inbox");
  useTitle("Inbox");
  return (
    <>
      <h1>Inbox</h1>
      <Askings
        items={view?.items ?? []}
        origin={({ run, task, labels }) => (
          <div class="meta">
            <a href={link(`/runs/${run}`)}>
              <bdi>{task}</bdi> <span class="id">{run}</span>
            </a>
            <Labels labels={labels} />
          </div>
        )}
      />
      {view ? <Rest {...view} /> : <Pending problem={problem} />}
    </>
  );
}

/** This note stands below the cards, so that the cards never move. */
function Rest({ items, total, isWhole }: InboxView): VNode {
  return (
    <>
      <StillReading isWhole={isWhole} />
      {total === 0 && isWhole && (
        <Empty title="Nothing needs you">
          An agent's question, a call that needs approval or an output to review appears here.
        </Empty>
      )}
      {total > items.length && <p class="hint">{whole(total - items.length)} more wait behind these.</p>}
    </>
  );
}
