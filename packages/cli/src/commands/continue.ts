import { createInterface } from "node:readline";
import { type App, Session } from "@errand/app";
import { checkBranch, latestRun } from "@errand/app/branch";
import type { RunHandle } from "@errand/app/run";
import { dollars, oneLine, UsageError } from "@errand/protocol";
import { requireRuns } from "../subject.ts";
import { renderTurn } from "../view/report.ts";
import { paint, print, tell } from "../view/terminal.ts";
import { announced, type BranchFlags, prepare } from "./branch.ts";
import { exitCodeOf, follow, seeThrough } from "./follow.ts";

/** `errand continue` */
export async function continueRun(app: App, id: string, text: string | undefined, flags: BranchFlags): Promise<number> {
  const isTerminal = process.stdin.isTTY && process.stdout.isTTY;
  if (text === undefined && (!isTerminal || flags.json || flags.detach || flags.record)) {
    throw new UsageError(
      `Say what is to be done next, as in: errand continue ${oneLine(id)} "Leave out the internships." A conversation needs a terminal, and takes no --json, --detach or --record.`,
    );
  }
  requireRuns(app, id);
  await using session = await Session.open(app);
  const run = await latestRun(session.bus, id);
  if (text === undefined) return await converse(session, run, flags);
  return await follow(app, flags, await announced(session, run, { text }, flags));
}

/** Each line that is typed is a follow-up of the turn before. */
async function converse(session: Session, first: RunHandle, flags: BranchFlags): Promise<number> {
  const { app } = session;
  checkBranch(first.state, undefined);
  tell(
    paint(
      "dim",
      `Going on from ${oneLine(first.state.plan.name)} ${first.id}. Ctrl-D ends the conversation.`,
      process.stderr,
    ),
  );
  const keyboard = new Keyboard();
  let [run, usd] = [first, 0];
  for (let text = await keyboard.line(); text !== undefined; text = await keyboard.line()) {
    // A run passes on what the flags changed, so only the first turn takes them.
    const begin = await prepare(session, run, { text }, run === first ? flags : { out: flags.out });
    const turn = await seeThrough(app, flags, begin);
    turn.signals?.[Symbol.dispose]();
    run = turn.run;
    const summary = run.summary();
    usd += summary.usd;
    print(`${renderTurn(app, run.state, summary, turn.savedAt, usd)}\n`);
    if (summary.status === "waiting") return exitCodeOf(summary);
  }
  if (run !== first) tell(`It cost ${dollars(usd)}. To go on: errand continue ${run.id}`);
  return 0;
}

/** Reads the terminal only while a line is wanted, so that a turn can ask its own questions and take Ctrl-C. */
class Keyboard {
  private readonly history: string[] = [];
  /** Lines that were typed ahead. Undefined is the end of the input. */
  private readonly lines: (string | undefined)[] = [];

  async line(): Promise<string | undefined> {
    if (this.lines.length === 0) await this.read();
    return this.lines.shift();
  }

  private async read(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const input = createInterface({ input: process.stdin, output: process.stdout, history: this.history });
    const take = (line: string | undefined): void => {
      if (line?.trim() === "") input.prompt();
      else if (this.lines.push(line) === 1) resolve();
    };
    const end = (): void => take(undefined);
    input
      .on("line", take)
      .on("close", end)
      .on("SIGINT", () => input.close());
    input.prompt();
    await promise;
    if (this.lines[0] === undefined) print("");
    input.off("close", end).close();
  }
}
