import { z } from "zod";
import { applyPieces, displaced, Edited } from "./edit.ts";
import { FileChanges } from "./files.ts";
import { type Outcome, Reply, type ReplyTurn, type ToolCall, ToolDefinition, ToolResult, type Turn } from "./model.ts";
import { inputTokens } from "./money.ts";
import { Summarized } from "./summarizing.ts";

/** How often the run's rules had been read again when these were stated. */
const rules = z.int().optional();

export const Prompted = z.object({
  type: z.literal("agent.prompted"),
  system: z.string(),
  tools: z.array(ToolDefinition),
  rules,
});
/** `briefed` marks the text that delivers a goal or a brief. */
export const Told = z.object({
  type: z.literal("agent.told"),
  text: z.string(),
  briefed: z.boolean().optional(),
  rules,
});
/** Answers the first unanswered call of the last reply. `ms` is how long its holder took over it. */
export const Answered = z.object({
  type: z.literal("tool.answered"),
  result: ToolResult,
  changes: FileChanges,
  ms: z.int(),
});
/** `input` is the provider's count of the request that this answers. */
export const Replied = z.object({ type: z.literal("model.replied"), reply: Reply, input: z.int().optional() });
export type Replied = z.infer<typeof Replied>;
/** The line that ends a request, with what is left of the steps and the money. */
export const Advised = z.object({ type: z.literal("agent.advised"), text: z.string() });

/** What an agent's holder adds to its transcript. The other entries come with a reservation or a bill. */
export const Note = z.discriminatedUnion("type", [Prompted, Told, Answered, Edited]);
export type Note = z.infer<typeof Note>;

export type Entry = Note | Replied | z.infer<typeof Advised> | Summarized;

const ENTRY_TYPES = new Set<string>(
  [...Note.options, Replied, Advised, Summarized].map(({ shape }) => shape.type.value),
);

export const isEntry = <T extends { type: string }>(event: T): event is T & Entry => ENTRY_TYPES.has(event.type);

export function repliedWith({ reply, charge }: Extract<Outcome, { reply: Reply }>): Replied {
  return { type: "model.replied", reply, input: typeof charge === "object" ? inputTokens(charge) : undefined };
}

const RECENT_MAX = 16;

/** What one agent's model is to be sent, rebuilt verbatim from its entries. A turn is replaced, never changed. */
export class Transcript {
  system = "";
  tools: ToolDefinition[] = [];
  /** The revision of the rules in `system`. */
  rules = 0;
  /** As the last cut left them. All below is kept apart from these, so that no cut can change it. */
  turns: Turn[] = [];
  entries = 0;
  steps = 0;
  /** The turns end as a request that has been reserved for. */
  advised = false;
  /** The texts that the model has not replied to yet. */
  unseen: string[] = [];
  /** The unbroken run of replies with no call, newest first. */
  silent: Reply[] = [];
  /** The last few replies since the brief, with their results, oldest first. */
  recent: ReplyTurn[] = [];
  /** The last request that the provider counted. */
  counted: { tokens: number; request: Pick<Transcript, "system" | "tools" | "turns"> } | undefined;
  /** Those made for the coming step, how many there have been, and the last in a row that could not be used. */
  summaries: Summarized[] = [];
  summariesMade = 0;
  summariesFailed = { inRow: 0, step: 0 };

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
        this.turns = withResult(this.turns, entry.result);
        this.recent = withResult(this.recent, entry.result);
        this.unseen = [...this.unseen, entry.result.text];
        break;
      case "agent.advised":
        this.turns = withFooter(this.turns, entry.text);
        this.advised = true;
        break;
      case "context.edited":
        this.turns = withFooter(applyPieces(this.turns, entry.pieces), entry.account);
        this.advised = false;
        break;
      case "context.summarized":
        this.summaries = [...this.summaries, entry];
        this.summariesMade++;
        this.summariesFailed = { inRow: entry.problem ? this.summariesFailed.inRow + 1 : 0, step: this.steps };
        break;
    }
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

function withResult<T extends Turn>(turns: T[], result: ToolResult): T[] {
  const last = turns.at(-1);
  return last?.role === "assistant" ? turns.with(-1, { ...last, results: [...last.results, result] }) : turns;
}

/** Adds a line to what the host says at the end of the last turn. */
export function withFooter(turns: Turn[], line: string | undefined): Turn[] {
  const last = turns.at(-1);
  return last && line ? turns.with(-1, { ...last, footer: last.footer ? `${last.footer}\n${line}` : line }) : turns;
}
