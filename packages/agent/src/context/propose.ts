import {
  applyPieces,
  type Context,
  type Edited,
  intactTurns,
  type ToolDefinition,
  type Transcript,
  type Turn,
} from "@errand/protocol";
import { expiredResults } from "../images.ts";
import { NoSummary, PolicyError, readCut, readTurns } from "./cut.ts";
import { namedResults, piecesOf } from "./pieces.ts";
import type { Policy } from "./size.ts";
import { type SummaryRequest, summaryRequest } from "./summaries.ts";
import { estimate, factsOf, type Situation } from "./view.ts";

const SUMMARIES_A_STEP_MAX = 32;
/** After an unusable summary, no summary is requested for this many steps. The pause doubles with each failure in a row. */
const PAUSE_STEPS = 10;
const PAUSE_STEPS_MAX = 160;
const SUMMARY_HEADING = "A summary of your earlier steps:\n";

/** What a policy wants done to a transcript. */
export interface Proposal {
  /** The whole list of tools, if the policy adds any. */
  tools?: ToolDefinition[];
  edit?: Pick<Edited, "cut" | "pieces" | "tokens"> & { turns: Turn[]; masked: [string, string][] };
}

export interface Summarizer {
  /** The most tokens that the summarizer can be sent. */
  room: number;
  write(request: SummaryRequest): Promise<{ text: string; problem?: string }>;
}

/** Runs a policy and gives its proposal. The only side effect is the summaries that the policy asks for. */
export async function propose(
  transcript: Transcript,
  policy: Policy,
  situation: Situation,
  summarizer: Summarizer,
): Promise<Proposal> {
  const facts = factsOf(transcript, situation);
  /** Rejects with an error that the policy must not be able to catch, such as the loss of the agent's lease. */
  const ended = Promise.withResolvers<never>();
  let [asked, queue] = [0, Promise.resolve<unknown>(undefined)];

  async function summarizeNow(given: unknown, instructions: unknown): Promise<{ role: "user"; text: string }> {
    if (++asked > SUMMARIES_A_STEP_MAX)
      throw new PolicyError(`asked for more than ${SUMMARIES_A_STEP_MAX} summaries in one step.`);
    if (isPausing(transcript) && !situation.overflow) throw new NoSummary("The last summary could not be used.");
    const request = summaryRequest(readTurns(given), {
      goal: facts.turns[0]?.text ?? "",
      instructions: typeof instructions === "string" ? instructions : undefined,
      bytesMax: summarizer.room / facts.rate,
    });
    if (!request) throw new NoSummary("There is nothing to summarise.");
    const { text, problem } = await summarizer.write(request);
    if (problem) throw new NoSummary(problem);
    return { role: "user", text: SUMMARY_HEADING + text.trim() };
  }
  // An agent has one call in flight at a time.
  const summarize: Context["summarize"] = (turns, instructions) => {
    const summary = queue.then(() => summarizeNow(turns, instructions));
    queue = summary.catch((error: unknown) => {
      if (error instanceof NoSummary) return;
      ended.reject(error);
      throw error;
    });
    queue.catch(() => {});
    return summary;
  };

  const returned = await Promise.race([ended.promise, policy(facts, summarize)]).catch((error: unknown) => {
    if (!(error instanceof NoSummary)) throw error;
  });
  await queue;
  const expired = expiredResults(transcript.turns);
  const cut = readCut(returned) ?? (expired.size > 0 ? { turns: facts.turns } : undefined);
  if (!cut) return {};

  const known = new Set(transcript.tools.map(({ name }) => name));
  const added = (cut.tools ?? []).filter(({ name }) => !known.has(name) && known.add(name));
  const tools = [
    ...transcript.tools,
    ...added.map(({ inputSchema: parameters, ...tool }) => ({ ...tool, parameters })),
  ];
  const pieces = piecesOf(transcript.turns, cut.turns, expired);
  const keepsAll = intactTurns(pieces) === transcript.turns.length;
  const turns = applyPieces(transcript.turns, pieces);
  const edit = {
    cut: !keepsAll && transcript.steps > 0,
    pieces,
    turns,
    masked: namedResults(transcript.turns, pieces),
    tokens: { before: facts.tokens, after: estimate(transcript, { system: transcript.system, tools, turns }).tokens },
  };
  return { tools: added.length > 0 ? tools : undefined, edit: keepsAll && pieces.length === 1 ? undefined : edit };
}

function isPausing({ steps, summariesFailed: { inRow, step } }: Transcript): boolean {
  return inRow > 0 && steps < step + Math.min(PAUSE_STEPS * 2 ** (inRow - 1), PAUSE_STEPS_MAX);
}
