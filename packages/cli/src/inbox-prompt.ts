import { createInterface, type Interface } from "node:readline";
import type { RunHandle } from "@errand/app/run";
import {
  describeClosedItem,
  type InboxItem,
  inboxOf,
  messageOf,
  oneLine,
  type Response,
  splitItemId,
} from "@errand/protocol";
import { renderItem } from "./view/inbox.ts";
import type { Progress } from "./view/progress.ts";
import { paint, tell, warn } from "./view/terminal.ts";

const PROMPTS: Record<InboxItem["kind"], string> = {
  approval: "Approve? y, or n and perhaps a reason: ",
  review: "Approve? y, or n and what to mend: ",
  question: "Your answer: ",
  step: "Enter or y runs it; n and perhaps a reason refuses it; = and text stands for its result: ",
};

const numberOf = ({ id }: InboxItem): number => splitItemId(id)?.item ?? 0;

/** What a typed line means, if anything. An approval takes a yes, and nothing less. */
function responseTo({ kind }: InboxItem, line: string): Omit<Response, "by"> | undefined {
  const text = line.trim();
  if (kind === "question") return text ? { verb: "answer", text } : undefined;
  if (/^y(es)?$/i.test(text) || (kind === "step" && !text)) return { verb: "approve" };
  if (kind === "step" && text.startsWith("=")) return { verb: "answer", text: text.slice(1).trim() };
  const refusal = text.match(/^no?\b[\s,:.]*(.*)$/is);
  return refusal ? { verb: "deny", text: refusal[1] || undefined } : undefined;
}

/** Puts a run's inbox to whoever is at the keyboard, an item at a time, until they end the input or press Ctrl-C. */
export class InboxPrompt implements Disposable {
  private readonly run: RunHandle;
  private readonly progress: Progress;
  private readonly person: string;
  private readonly leaving = Promise.withResolvers<void>();
  private hasLeft = false;
  private input: Interface | undefined;
  /** Lines that were typed and are not handled yet. Null is the end of the input. */
  private readonly lines: (string | null)[] = [];
  private shown: InboxItem | undefined;
  /** The reviews whose outputs have been asked for. Each is put to the person only once its output is here. */
  private readonly reviews = new Map<string, InboxItem | undefined>();
  private readonly answered = new Set<string>();

  constructor(run: RunHandle, progress: Progress, person: string) {
    this.person = person;
    this.run = run;
    this.progress = progress;
    process.once("SIGINT", this.leave).once("SIGTERM", this.leave).once("SIGHUP", this.leave);
    this.update();
  }

  /** Settles when the person leaves a run that cannot go on without a response. */
  get left(): Promise<void> {
    return this.leaving.promise;
  }

  readonly staysOn = (): boolean => !this.hasLeft && this.run.state.ended?.ending.status === "waiting";

  update(): void {
    const isOver = this.hasLeft || (this.run.state.ended && !this.staysOn());
    const next = isOver ? undefined : inboxOf(this.run.state).find(({ id }) => !this.answered.has(id));
    const item = next?.output ? this.withOutput(next) : next;
    if (item?.id === this.shown?.id) return;
    if (this.open)
      tell(this.isAsked(this.open) ? "" : `\nThat has been settled elsewhere. ${this.describeClosed(this.open)}`);
    this.shown = item;
    this.progress.pause(item !== undefined);
    if (!item) return;
    tell(`\n${renderItem(item)}`);
    this.prompt(item);
  }

  [Symbol.dispose](): void {
    process.off("SIGINT", this.leave).off("SIGTERM", this.leave).off("SIGHUP", this.leave);
  }

  private withOutput(item: InboxItem): InboxItem | undefined {
    if (this.reviews.has(item.id)) return this.reviews.get(item.id);
    this.reviews.set(item.id, undefined);
    this.run.withOutput(item).then(
      (whole) => {
        this.reviews.set(item.id, whole);
        this.update();
      },
      (error: unknown) => {
        warn(messageOf(error));
        this.leave();
      },
    );
    return undefined;
  }

  private prompt({ kind }: InboxItem): void {
    process.stderr.write(paint("bold", PROMPTS[kind], process.stderr));
    // The terminal is opened only now, since a background job is stopped when it reads the terminal.
    this.input ??= createInterface({ input: process.stdin, terminal: false })
      .on("line", (line) => this.take(line))
      .on("close", () => this.take(null));
    queueMicrotask(() => this.hear());
  }

  private get open(): InboxItem | undefined {
    return this.shown && !this.answered.has(this.shown.id) ? this.shown : undefined;
  }

  /** What is typed while nothing is asked must not approve what comes next. A pipe is a script, and keeps its lines. */
  private take(line: string | null): void {
    if (this.open || line === null || !process.stdin.isTTY) this.lines.push(line);
    void this.hear();
  }

  private async hear(): Promise<void> {
    const item = this.open;
    const line = item && this.lines.shift();
    if (!item || line === undefined) return;
    if (line === null) return this.leave();
    if (!process.stdin.isTTY) tell("");
    const response = responseTo(item, line);
    if (!response) return this.prompt(item);
    this.answered.add(item.id);
    await this.run.respond(item.id, { ...response, by: this.person }).catch((error: unknown) => {
      if (this.isAsked(item)) {
        warn(messageOf(error));
        return this.leave();
      }
      // The run may have ended, and this command closed its connection, before the guard's answer is in.
      const stood = this.run.state.external.responses.get(numberOf(item));
      if (stood?.verb !== response.verb || stood.text !== response.text) warn(this.describeClosed(item));
    });
    this.update();
  }

  private isAsked(item: InboxItem): boolean {
    return inboxOf(this.run.state).some(({ id }) => id === item.id);
  }

  private describeClosed(item: InboxItem): string {
    return oneLine(describeClosedItem(this.run.state, numberOf(item)));
  }

  private readonly leave = (): void => {
    this.hasLeft = true;
    this.update();
    if (this.run.state.ended) this.leaving.resolve();
  };
}
