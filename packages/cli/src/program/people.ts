import { Option } from "commander";
import { type Add, subject } from "./adding.ts";

/** The commands for the person whom a run waits for, or who has something to tell a run. */
export function addPeople(add: Add): void {
  const code = (): Promise<typeof import("../commands/inbox.ts")> => import("../commands/inbox.ts");
  add("inbox", "list the questions, approvals and reviews that wait for a person", "inbox", [], async (c, app) =>
    (await code()).inbox(app, c.optsWithGlobals()),
  );
  add(
    "approve <ID>",
    "let a call run with exactly the arguments shown, or pass an output",
    "approve 3f9c2a71b0de-1",
    [],
    async (c, app) => (await code()).decide(app, subject(c), "approve", undefined, c.optsWithGlobals()),
  );
  add(
    "deny <ID>",
    "refuse a call or an output, or decline a question",
    'deny 3f9c2a71b0de-1 --reason "Offer a voucher instead"',
    [new Option("--reason <TEXT>", "what the model is told")],
    async (c, app) => (await code()).decide(app, subject(c), "deny", c.opts().reason, c.optsWithGlobals()),
  );
  add("answer <ID> <TEXT...>", "answer a question", 'answer 3f9c2a71b0de-2 "The blue one"', [], async (c, app) =>
    (await code()).decide(app, subject(c), "answer", c.args.slice(1).join(" "), c.optsWithGlobals()),
  );
  add(
    "message <RUN> <TEXT...>",
    "send a message to a running parent",
    'message 3f9c2a71b0de "Skip 2019"',
    [],
    async (c, app) =>
      (await import("../commands/message.ts")).message(app, subject(c), c.args.slice(1).join(" "), c.optsWithGlobals()),
  );
}
