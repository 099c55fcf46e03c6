import type { BuiltInOptions, ContextPolicy } from "@errand/protocol";
import { pressureOn, withCalls } from "./cutting.ts";

/** When the window fills, drops the oldest images before `policy` may cut any text. The last reply's images stay. */
export const imagesFirst =
  (policy: ContextPolicy<BuiltInOptions>): ContextPolicy<BuiltInOptions> =>
  async (context) => {
    const { pressed, used, target, isEnough } = pressureOn(context);
    if (!pressed) return policy(context);
    const { count } = context;
    const lastReply = context.turns.findLastIndex(({ role }) => role === "assistant");
    let saved = 0;
    const turns = context.turns.map((turn, index) => {
      if (index >= lastReply || used - saved <= target) return turn;
      const lighter = withCalls(turn, (call) => ({ ...call, images: [] }));
      saved += count([turn]) - count([lighter]);
      return lighter;
    });
    if (saved === 0) return policy(context);
    return (!isEnough(turns) && (await policy({ ...context, turns, tokens: context.tokens - saved }))) || { turns };
  };
