// Messages pass between an agent and its own workers, and from a person to the parent.
import {
  type Agent,
  type Answer,
  type Command,
  count,
  isFinal,
  MESSAGE_CHARS_MAX,
  type Message,
  ownsGoal,
  type Run,
  UsageError,
  workersOf,
} from "@errand/protocol";
import type { Decision } from "./decision.ts";
import { noSuchWorker } from "./delegation.ts";
import { admit } from "./leases.ts";
import { wake } from "./lifecycle.ts";

/** For each sender, so that no worker can crowd out another sender. */
const UNREAD_MAX = 20;

export function* message(run: Run, { key, to, text, ...command }: Command<"message">): Decision<Answer<"message">> {
  const agent = yield* admit(run, command, "message");
  if (!agent) return "halt";
  if (agent.sent.has(key)) return "done";
  const goesUp = agent.parent !== undefined && (to === "parent" || to === agent.parent.id);
  const recipient = goesUp ? agent.parent : workersOf(agent).find(({ id }) => id === to);
  if (!recipient) {
    const others = agent.parent ? 'The only other recipient is "parent".' : "To reach a person, use `ask`.";
    return { refused: `${noSuchWorker(agent, to)} ${others}` };
  }
  if (recipient.phase === "finished")
    return { refused: `${to} has finished. \`wait\` gives its report, and \`delegate\` with "worker" sends it back.` };
  const sent: Message = { sender: goesUp ? "worker" : "parent", from: agent.id, text };
  const refused = objection(recipient, sent);
  if (refused) return { refused };
  yield* send(run, recipient, key, sent);
  return "done";
}

export function* tell(run: Run, { text, by, ticket }: Command<"tell">): Decision<"done"> {
  if (run.messageIds.has(ticket)) return "done";
  if (run.plan.rows) throw new UsageError(`Run ${run.id} answers rows, so it has no parent to read a message.`);
  if (run.committing || (run.ended && isFinal(run.ended.ending))) {
    const state = run.ended?.ending.status ?? "its output is being saved";
    throw new UsageError(`Run ${run.id} is over (${state}), so nobody would read the message.`);
  }
  const sent: Message = { sender: "person", from: by, text };
  const recipients = [...run.agents.values()].filter(({ role, phase }) => ownsGoal(role) && phase !== "finished");
  const refused = recipients.map((recipient) => objection(recipient, sent)).find(Boolean);
  if (refused) throw new UsageError(refused);
  for (const recipient of recipients) yield* send(run, recipient, ticket, sent);
  return "done";
}

function objection(recipient: Agent, { from, text }: Message): string | undefined {
  if (!text.trim()) return "The message is blank.";
  if (text.length > MESSAGE_CHARS_MAX)
    return `The message has ${count(text.length, "character")}. Shorten it to ${count(MESSAGE_CHARS_MAX, "character")}.`;
  if (recipient.unread.filter((earlier) => earlier.from === from).length < UNREAD_MAX) return undefined;
  return `${recipient.id} has not read your last ${UNREAD_MAX} messages. Send more once it has.`;
}

function* send(run: Run, recipient: Agent, key: string, message: Message): Decision {
  yield { type: "message.sent", agent: recipient.id, key, message };
  yield* wake(run, recipient);
}
