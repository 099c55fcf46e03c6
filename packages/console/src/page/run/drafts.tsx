import type { VNode } from "preact";
import type { DraftsView } from "../../views/drafts.ts";
import { useView } from "../api.ts";
import { Text } from "../parts/layout.tsx";

const EVERY_MS = 250;

export function Drafts({ run }: { run: string }): VNode {
  const { view = [] } = useView<DraftsView>(`/runs/${run}/drafts`, {}, EVERY_MS);
  return (
    <>
      {view.map(({ agent, text }) => (
        <section key={agent} class="notice">
          <h2>{agent} is writing</h2>
          <Text text={text} />
        </section>
      ))}
    </>
  );
}
