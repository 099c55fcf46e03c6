import { type Caller, type Config, toNanos } from "@errand/protocol";

/** Gives a caller the daily budget that a config has for its token. A config without that token changes nothing. */
export function withBudgetFrom({ api }: Config, caller: Caller | undefined): Caller | undefined {
  if (!caller || !api || !Object.hasOwn(api.tokens, caller.token)) return caller;
  const day = api.tokens[caller.token]?.budget?.day;
  return { ...caller, dayNanos: day && toNanos(day) };
}
