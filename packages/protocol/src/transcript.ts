import { z } from "zod";
import { FileChanges } from "./files.ts";
import { Reply, type ToolCall, ToolDefinition, ToolResult, type Turn } from "./model.ts";

export const Prompted = z.object({
  type: z.literal("agent.prompted"),
  system: z.string(),
  tools: z.array(ToolDefinition),
});
/** `briefed` marks the text that delivers a goal or a brief. */
export const Told = z.object({ type: z.literal("agent.told"), text: z.string(), briefed: z.boolean().optional() });
/** Answers the first unanswered call of the last reply. `ms` is how long its holder took over it. */
export const Answered = z.object({
  type: z.literal("tool.answered"),
  result: ToolResult,
  changes: FileChanges,
  ms: z.int(),
});
export const Replied = z.object({ type: z.literal("model.replied"), reply: Reply });

/** What an agent's holder adds to its transcript. Replies come with their bill, so they take another way. */
export const Note = z.discriminatedUnion("type", [Prompted, Told, Answered]);
export type Note = z.infer<typeof Note>;

export type Entry = Note | z.infer<typeof Replied>;

export function isEntry<T extends { type: string }>(event: T): event is T & Entry {
  return ["agent.prompted", "agent.told", "tool.answered", "model.replied"].includes(event.type);
}

/** All that one agent's model has been sent and has said, rebuilt verbatim from its entries. */
export class Transcript {
  system = "";
  tools: ToolDefinition[] = [];
  readonly turns: Turn[] = [];
  entries = 0;
  steps = 0;

  add(entry: Entry): void {
    this.entries++;
    const last = this.turns.at(-1);
    switch (entry.type) {
      case "agent.prompted":
        this.system = entry.system;
        this.tools = entry.tools;
        break;
      case "agent.told":
        this.turns.push({ role: "user", text: entry.text, briefed: entry.briefed });
        break;
      case "model.replied":
        this.steps++;
        this.turns.push({ role: "assistant", reply: entry.reply, results: [] });
        break;
      case "tool.answered":
        if (last?.role === "assistant") last.results.push(entry.result);
        break;
    }
  }

  /** The last reply's calls that have no result yet. A `key` is the step and position, as the model's ids repeat. */
  openCalls(): (ToolCall & { key: string })[] {
    const last = this.turns.at(-1);
    if (last?.role !== "assistant") return [];
    const calls = last.reply.calls.map((call, index) => ({ ...call, key: `${this.steps}.${index + 1}` }));
    return calls.slice(last.results.length);
  }

  /** The texts that the model has not replied to yet. */
  unseen(): string[] {
    const lastReply = this.turns.findLastIndex((turn) => turn.role === "assistant");
    return this.turns
      .slice(Math.max(0, lastReply))
      .flatMap((turn) => (turn.role === "user" ? turn.text : turn.results.map((result) => result.text)));
  }
}
