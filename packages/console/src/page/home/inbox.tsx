import type { VNode } from "preact";
import type { InboxView } from "../../views/runs.ts";
import { useView } from "../api.ts";
import { whole } from "../format.ts";
import { Asking } from "../parts/asking.tsx";
import { Labels } from "../parts/facts.tsx";
import { Empty, Pending, StillReading } from "../parts/states.tsx";
import { link, useTitle } from "../route.ts";

export function Inbox(): VNode {
  const { view, problem } = useView<InboxView>("/inbox");
  useTitle("Inbox");
  return (
    <>
      <h1>Inbox</h1>
      {view ? <Items {...view} /> : <Pending problem={problem} />}
    </>
  );
}

function Items({ items, total, isWhole }: InboxView): VNode {
  return (
    <>
      <StillReading isWhole={isWhole} />
      {total === 0 && isWhole && (
        <Empty title="Nothing needs you">An agent's question, or a call that needs approval, appears here.</Empty>
      )}
      {items.map((item) => (
        <Asking key={item.id} item={item}>
          <div class="meta">
            <a href={link(`/runs/${item.run}`)}>
              <bdi>{item.task}</bdi> <span class="id">{item.run}</span>
            </a>
            <Labels labels={item.labels} />
          </div>
        </Asking>
      ))}
      {total > items.length && <p class="hint">{whole(total - items.length)} more wait behind these.</p>}
    </>
  );
}
