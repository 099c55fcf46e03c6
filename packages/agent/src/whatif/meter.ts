import { inputTokens, type Model, noTokens, type Transcript, type Usage } from "@errand/protocol";
import { requestBytes, turnBytes } from "../context/view.ts";
import type { History } from "./history.ts";

const USUAL_RATE = 0.25;
/** The shortest prefix, in tokens, that each provider caches. */
const CACHED_MIN = { anthropic: 512, openai: 1024, "openai-compatible": 0 };

/** Counts requests that were never sent, as a provider would have. */
export class Meter {
  /** A request counts as `rate` tokens per byte, plus `overhead` tokens. */
  readonly rate: number;
  private readonly overhead: number;
  private readonly caches: boolean;
  private readonly billsWrites: boolean;
  private readonly model: Model;

  /**
   * Fits the rate to the provider's counts for the run. If the model is unchanged, the run also shows whether the
   * provider caches.
   */
  constructor({ steps, model: own }: History, model: Model) {
    const points = steps.flatMap(({ sent }) => {
      const usage = sent?.usages.at(-1);
      return sent && usage ? [{ bytes: sent.bytes, tokens: inputTokens(usage), usage }] : [];
    });
    const mean = (of: (point: (typeof points)[number]) => number): number =>
      points.reduce((sum, point) => sum + of(point), 0) / points.length;
    const [bytes, tokens] = [mean((point) => point.bytes), mean((point) => point.tokens)];
    const slope =
      mean((point) => (point.bytes - bytes) * (point.tokens - tokens)) / mean((point) => (point.bytes - bytes) ** 2);
    this.rate = slope > 0 ? slope : tokens / bytes || USUAL_RATE;
    this.overhead = slope > 0 ? tokens - slope * bytes : 0;

    const isKnown = points.length > 1 && model.provider === own.provider && model.model === own.model;
    this.caches = !isKnown || points.some(({ usage }) => usage.cacheRead + usage.cacheWrite > 0);
    this.billsWrites = isKnown
      ? points.some(({ usage }) => usage.cacheWrite > 0)
      : model.price.cacheWrite > model.price.input;
    this.model = model;
  }

  count(bytes: number): number {
    return Math.max(1, Math.round(this.overhead + this.rate * bytes));
  }

  /** @param earlier the last request that the provider saw with the same start, if any */
  measure(request: Transcript, earlier: Transcript | undefined, output: number): Usage {
    const input = this.count(requestBytes(request));
    const least = CACHED_MIN[this.model.provider];
    const shared = earlier && this.caches ? sharedBytes(request, earlier) : 0;
    const cacheRead = shared > 0 && this.count(shared) >= least ? Math.min(input, this.count(shared)) : 0;
    const kind = this.caches && this.billsWrites && input >= least ? "cacheWrite" : "uncachedInput";
    return { ...noTokens(), cacheRead, [kind]: input - cacheRead, output };
  }
}

function sharedBytes(request: Transcript, earlier: Transcript): number {
  if (request.system !== earlier.system || request.tools.length !== earlier.tools.length) return 0;
  let bytes = requestBytes({ ...request, turns: [] });
  for (const [index, turn] of request.turns.entries()) {
    const other = earlier.turns[index];
    if (turn !== other && JSON.stringify({ ...turn, marked: 0 }) !== JSON.stringify({ ...other, marked: 0 })) break;
    bytes += turnBytes(turn);
  }
  return bytes;
}
