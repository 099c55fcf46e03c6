import type { BuiltInOptions, ContextPolicy } from "@errand/protocol";
import { pressureOn, withCalls } from "./cutting.ts";

/**
 * When the window fills, drops the oldest images before `policy` may cut any text. The last reply's images stay. After
 * a refusal only the first of those stays, since there is just one more try, and some servers take only one image.
 */
export const imagesFirst =
  (policy: ContextPolicy<BuiltInOptions>): ContextPolicy<BuiltInOptions> =>
  async (context) => {
    const { pressed, used, target, isEnough } = pressureOn(context);
    if (!pressed) return policy(context);
    const { count, overflow } = context;
    const lastReply = context.turns.findLast((turn) => turn.role === "assistant");
    const kept = lastReply?.calls.find(({ images }) => images?.length);
    let saved = 0;
    const turns = context.turns.map((turn) => {
      if (!overflow && (turn === lastReply || used - saved <= target)) return turn;
      const lighter = withCalls(turn, (call) => (call === kept ? call : { ...call, images: [] }));
      saved += count([turn]) - count([lighter]);
      return lighter;
    });
    if (saved === 0) return policy(context);
    return (!isEnough(turns) && (await policy({ ...context, turns, tokens: context.tokens - saved }))) || { turns };
  };
