// Turns the `llm()` and `delegate()` calls of a cell into delegations, and their outcomes into the code's values.
import { clip, type Delegation, type DelegationOutcome, JsonSchema, type Reported } from "@errand/protocol";
import type { CallAnswer, CodeCall } from "@errand/sandbox";
import pMap from "p-map";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import type { Cell, Request, Round } from "../sessions/cell.ts";
import { readArguments } from "./arguments.ts";
import { CodeDelegateArguments, delegationOf, renderReport } from "./delegate.ts";

const PUTS_AT_ONCE = 16;
const GIST_MAX = 100;

const LlmArguments = z.strictObject({ prompt: z.string().regex(/\S/), schema: JsonSchema.nullish() });

/**
 * Gets the answers to a cell's latest calls. The agent is parked until they have all come, and then asks again.
 * @returns undefined if the cell is being run again, and makes other calls than it did
 */
export async function answerRound(agent: Agent, key: string, cell: Cell): Promise<Round | undefined> {
  cell.requests ??= await pMap(cell.last.calls, (call) => requestOf(agent, cell, call), { concurrency: PUTS_AT_ONCE });
  const calls = cell.requests.map((request, index) => ({ ...request, id: cell.ids[index] ?? "" }));
  const sound = calls.filter((call) => "delegation" in call);
  const outcomes =
    sound.length === 0
      ? []
      : await agent.ask("delegate", {
          delegations: sound.map(({ id, delegation }) => [`${key}:${id}`, delegation]),
          cell: cell.last.isThreaded ? undefined : { key, earlier: cell.delegated },
        });
  if (outcomes === "diverged") return undefined;
  cell.delegated += sound.length;
  const flat = outcomes.flat();
  const byId = new Map(sound.map(({ id }, index) => [id, flat[index]]));
  return {
    answers: calls.map((call) =>
      "error" in call ? call : { id: call.id, ...answerOf(call.delegation, byId.get(call.id)) },
    ),
    files: flat.flatMap((outcome) => ("report" in outcome && outcome.files) || []),
  };
}

async function requestOf(agent: Agent, { workspace }: Cell, { name, argument }: CodeCall): Promise<Request> {
  if (!agent.assignment.tools.includes("delegate"))
    return { error: `You may not call ${name}(): delegate is not granted to you, or you are at the depth limit.` };
  if (name === "llm") {
    const { data } = LlmArguments.safeParse(argument);
    if (!data)
      return {
        error: "llm() takes a prompt, which is text that is not blank. Its only option is schema, a JSON Schema.",
      };
    const text = data.prompt.toWellFormed();
    const brief = {
      task: clip(text, GIST_MAX),
      prompt: await workspace.blobs.put(text),
      schema: data.schema ?? undefined,
    };
    return { delegation: { brief, allowance: {} } };
  }
  try {
    const { value, ignored } = readArguments(name, CodeDelegateArguments, JSON.stringify(argument ?? null));
    if (ignored)
      return { error: `From code, delegate() takes only ${CodeDelegateArguments.keyof().options.join(", ")}.` };
    const delegation = await delegationOf(value, agent, workspace);
    const written = new Set(workspace.changes.map(([path]) => path));
    const named = new Set(delegation.brief.files);
    const cellFiles = [...workspace.refs].filter(([path]) => written.has(path) && named.has(path));
    return { delegation: { ...delegation, brief: { ...delegation.brief, cellFiles } } };
  } catch (error) {
    if (error instanceof ToolError) return { error: error.message };
    throw error;
  }
}

function answerOf({ brief }: Delegation, outcome: DelegationOutcome | undefined): CallAnswer {
  if (!outcome || "started" in outcome) throw new Error("The host-guard gave no outcome for a call from code.");
  if ("refused" in outcome) return { error: outcome.refused };
  if (!brief.prompt) return { value: wholeReport(outcome) };
  const { status, summary, data } = outcome.report;
  if (status !== "done") return { error: `llm() failed. ${summary}` };
  return { value: brief.schema === undefined ? summary : data };
}

/** Code has room for every file's name. */
const wholeReport = (reported: Reported): object => ({
  ...renderReport(reported),
  files: reported.files?.map(([path]) => path),
});
