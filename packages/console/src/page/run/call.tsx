import type { ModelCall } from "@errand/app/watch/model-calls";
import type { VNode } from "preact";
import { duration, whole } from "../format.ts";
import { Cost } from "../parts/facts.tsx";

/** What one request took. */
export function CallFigures({ call, replayed }: { call: ModelCall; replayed: boolean }): VNode {
  const { phase, usd, ms, tokens, ofSummary, afterCut } = call;
  return (
    <p class="meta hint">
      {ofSummary && <span class="tag">summary</span>}
      {afterCut && <span class="tag">after a cut</span>}
      {tokens && (
        <span>
          {whole(tokens.cached)} cached + {whole(tokens.fresh)} new in, {whole(tokens.output)} out
        </span>
      )}
      {ms !== undefined && <span>{duration(ms)}</span>}
      <span>
        <Cost usd={usd} replayed={replayed} /> {phase !== "settled" && phase}
      </span>
    </p>
  );
}
