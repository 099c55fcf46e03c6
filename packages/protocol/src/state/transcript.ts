import type { Entry, Replied, SessionChange, StoredCell, Summarized, Switched } from "../stored/entries.ts";
import { digest } from "../stored/files.ts";
import type { ModelOutcome, Reply, ReplyTurn, ToolCall, ToolDefinition, ToolResult, Turn } from "../stored/model.ts";
import { inputTokens } from "../stored/money.ts";
import { applyPieces, displaced } from "./edit.ts";

export function repliedWith({ reply, charge }: Extract<ModelOutcome, { reply: Reply }>): Replied {
  return { type: "model.replied", reply, input: typeof charge === "object" ? inputTokens(charge) : undefined };
}

const RECENT_MAX = 16;

/** What one agent's model is to be sent, rebuilt verbatim from its entries. A turn is replaced, never changed. */
export class Transcript {
  system = "";
  tools: ToolDefinition[] = [];
  /** The revision of the rules in `system`. */
  rules = 0;
  /**
   * The turns as the last cut left them. The fields below are kept apart from the turns, so that no cut can change
   * them.
   */
  turns: Turn[] = [];
  entries = 0;
  steps = 0;
  /** The turns end with a request that has been reserved for. */
  advised = false;
  /** What the model has not replied to yet: each text, with the hashes of its images. */
  unseen: string[] = [];
  /** The unbroken run of replies with no call, newest first. */
  silent: Reply[] = [];
  /** The last few replies since the brief, with their results, oldest first. */
  recent: ReplyTurn[] = [];
  /** The last request that the provider counted. */
  counted: { tokens: number; request: Pick<Transcript, "system" | "tools" | "turns"> } | undefined;
  /**
   * The summaries made for the coming step. `summariesMade` counts all the agent's summaries, and `summariesFailed` the
   * unusable ones in a row.
   */
  summaries: Summarized[] = [];
  summariesMade = 0;
  summariesFailed = { inRow: 0, step: 0 };
  /** The cells that make up each of the agent's code sessions. */
  cells: Record<SessionChange["language"], StoredCell[]> = { javascript: [], python: [] };

  add(entry: Entry): void {
    this.entries++;
    switch (entry.type) {
      case "agent.prompted":
        if (entry.system !== this.system || entry.tools.length !== this.tools.length)
          this.turns = this.turns.map(displaced);
        this.system = entry.system;
        this.tools = entry.tools;
        this.rules = entry.rules ?? 0;
        break;
      case "agent.told":
        this.turns = [...this.turns, { role: "user", text: entry.text, briefed: entry.briefed }];
        this.unseen = [...this.unseen, entry.text];
        this.advised = false;
        if (entry.briefed) [this.silent, this.recent] = [[], []];
        break;
      case "model.replied":
        this.reply(entry);
        break;
      case "tool.answered":
        if (entry.session) this.changeSession(entry.session);
        this.turns = withResult(this.turns, entry.result);
        this.recent = withResult(this.recent, entry.result);
        this.unseen = [...this.unseen, [entry.result.text, ...hashesOfImages(entry.result)].join(" ")];
        break;
      case "agent.advised":
        this.turns = withFooter(this.turns, entry.text);
        this.advised = true;
        break;
      case "context.edited":
        this.turns = withFooter(applyPieces(this.turns, entry.pieces), entry.account);
        this.advised = false;
        break;
      case "model.switched":
        if (!entry.summary) this.switchModel(entry);
        break;
      case "context.summarized":
        this.summaries = [...this.summaries, entry];
        this.summariesMade++;
        this.summariesFailed = { inRow: entry.problem ? this.summariesFailed.inRow + 1 : 0, step: this.steps };
        break;
    }
  }

  /** A change of model may be entered before the first prompt, so `entries` does not tell this. */
  get isPrompted(): boolean {
    return this.system !== "" || this.tools.length > 0;
  }

  copy(): Transcript {
    return Object.assign(new Transcript(), this);
  }

  /** The last reply's calls that have no result yet. A `key` is the step and position, as the model's ids repeat. */
  openCalls(): (ToolCall & { key: string })[] {
    const last = this.turns.at(-1);
    if (last?.role !== "assistant") return [];
    const calls = last.reply.calls.map((call, index) => ({ ...call, key: `${this.steps}.${index + 1}` }));
    return calls.slice(last.results.length);
  }

  /** The provider paused its turn, and wants it back with nothing added. */
  get isPaused(): boolean {
    const last = this.turns.at(-1);
    return last?.role === "assistant" && last.reply.paused === true && last.results.length === 0;
  }

  /** The next request is made afresh, for the new model's window, and holds only the reasoning that this model signed. */
  private switchModel({ from, to }: Switched): void {
    const last = this.turns.at(-1);
    if (last && this.advised) this.turns = this.turns.with(-1, { ...last, footer: last.footer?.replace(/\n?.*$/, "") });
    this.advised = false;
    this.turns = this.turns.map((turn) => {
      if (turn.role === "user") return turn;
      const natives = { ...turn.natives, [from.account]: turn.reply.native };
      return { ...turn, natives, reply: { ...turn.reply, native: natives[to.account] } };
    });
  }

  private changeSession({ language, wasReset, cell }: SessionChange): void {
    this.cells = { ...this.cells, [language]: (wasReset ? [] : this.cells[language]).concat(cell ?? []) };
  }

  private reply({ reply, input }: Replied): void {
    const { system, tools, turns } = this;
    if (input) this.counted = { tokens: input, request: { system, tools, turns } };
    const turn: ReplyTurn = { role: "assistant", step: ++this.steps, reply, results: [] };
    this.turns = [...turns, turn];
    this.recent = [...this.recent, turn].slice(-RECENT_MAX);
    this.advised = false;
    this.unseen = [];
    this.summaries = [];
    if (reply.calls.length > 0) this.silent = [];
    else if (!reply.paused) this.silent = [reply, ...this.silent];
  }
}

const hashesOfImages = ({ images = [] }: ToolResult): string[] => images.map(({ file }) => file.hash);

function withResult<T extends Turn>(turns: T[], result: ToolResult): T[] {
  const last = turns.at(-1);
  return last?.role === "assistant" ? turns.with(-1, { ...last, results: [...last.results, result] }) : turns;
}

/** Adds a line to what the host says at the end of the last turn. */
export function withFooter(turns: Turn[], line: string | undefined): Turn[] {
  const last = turns.at(-1);
  return last && line ? turns.with(-1, { ...last, footer: last.footer ? `${last.footer}\n${line}` : line }) : turns;
}

/** Tells a parent how far a worker's file was checked. */
export const checksRun = (run: string[], others: string): string => ` (Checks run: ${run.join(", ")}; not ${others}.)`;

/**
 * A hash of what the model is about to reply to. The first recordings were made without `checksRun`'s words, so the
 * hash leaves them out.
 */
export const inputHashOf = (transcript: Transcript): string =>
  digest(JSON.stringify(transcript.unseen).replaceAll(/ \(Checks run: [^)]*\)/g, "")).slice(0, 12);
