// How an agent comes to read its messages.
import { type Agent, type Note, type Run, stepLimit } from "@errand/protocol";

/** The note that gives an agent its unread messages. Each is quoted, so that no text can pose as another sender's. */
export function delivery({ unread }: Agent): Extract<Note, { type: "agent.told" }> {
  const lines = unread.map(({ sender, from, text }) => {
    const name = { person: "the user", parent: "your parent", worker: `your worker ${from}` }[sender];
    return `Message from ${name}: ${JSON.stringify(text)}`;
  });
  return { type: "agent.told", text: lines.join("\n"), messages: unread.length };
}

/** An agent may not end its work while a message from above is unread, unless it has no step left to read it in. */
export const mustReadFirst = (run: Run, agent: Agent): boolean =>
  agent.steps < stepLimit(run, agent) && agent.unread.some(({ sender }) => sender !== "worker");

/** The result of a `report` or a `submit` that such a message has overtaken. */
export const overtaken = (tool: string): Extract<Note, { type: "tool.answered" }> => ({
  type: "tool.answered",
  result: { text: `Not delivered, since a message came first. Read it, and call \`${tool}\` again when you are done.` },
  changes: [],
  ms: 0,
});
