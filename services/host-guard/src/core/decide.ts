import { type Answer, type Command, type CommandName, type Event, fold, type Run } from "@errand/protocol";
import { commit, examine, judge, miss, rule } from "./acceptance.ts";
import { cancel, interrupt, reanchor, resume } from "./control.ts";
import { wait } from "./coordination.ts";
import type { Decision } from "./decision.ts";
import { delegate } from "./delegation.ts";
import { requestCall, respond } from "./external.ts";
import { claim, leave } from "./leases.ts";
import { message, tell } from "./messages.ts";
import { record, reserve } from "./money.ts";
import { tally } from "./tally.ts";

export type RunCommandName = Exclude<CommandName, "start" | "remember" | "remove" | "drop">;

const RULES: {
  [Name in RunCommandName]: (run: Run, command: Command<Name>, now: number) => Decision<Answer<Name>>;
} = {
  resume: (run, { limits, context, batch }) => resume(run, { limits, context, batch }),
  reanchor,
  interrupt,
  cancel: (run, _, now) => cancel(run, now),
  claim: (run, command) => claim(run, command),
  reserve,
  record,
  delegate,
  wait,
  message,
  tell,
  judge,
  reach: requestCall,
  respond,
  leave,
  examine,
  commit,
  rule,
  tally,
  miss,
};

/** Every limit, grant and acceptance is settled here, with no I/O, clock or randomness. */
export function decide<Name extends RunCommandName>(
  run: Run,
  name: Name,
  command: Command<Name>,
  now: number,
): Decision<Answer<Name>> {
  return RULES[name](run, command, now);
}

/** A run's state, with the events that are folded into it but not yet in its journal. */
export interface Draft {
  id: string;
  run: Run | undefined;
  events: Event[];
}

/** Drives a decision, folding each event into the draft as it comes. */
export function enact<T>(draft: Draft, decision: Decision<T>, now: number): T {
  for (;;) {
    const { done, value } = decision.next();
    if (done) return value;
    draft.run = fold(draft.id, draft.run, value, now);
    draft.events.push(value);
  }
}
