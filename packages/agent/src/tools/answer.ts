import {
  ANSWER_TOOL,
  auditOf,
  isObject,
  type Plan,
  type Rows,
  splitSchema,
  type ToolCall,
  type ToolDefinition,
} from "@errand/protocol";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import { readLoosely } from "./arguments.ts";

/** The tool's parameters hold the task's own schema, so it is no `Tool`. */
export function answerDefinition({ schema }: Rows, output: Plan["output"]): ToolDefinition {
  const { root, row } = splitSchema(schema);
  const { $schema: _, ...definitions } = root;
  const unsure = auditOf(output) && {
    unsure: { type: "boolean", description: "true if another answer is nearly as likely" },
  };
  const items = {
    ...row,
    type: "object",
    properties: { row: { type: "integer" }, ...row.properties, ...unsure },
    required: ["row", ...[row.required ?? []].flat()],
  };
  return {
    name: ANSWER_TOOL,
    description: "Ends your work. Give one entry for each row.",
    parameters: { type: "object", properties: { rows: { type: "array", items } }, required: ["rows"], ...definitions },
  };
}

/** A model may spread its rows over several calls of one reply, so the last call hands in the rows of them all. */
export async function answerRows(agent: Agent, plan: Rows, call: ToolCall): Promise<string> {
  const { transcript, assignment, workspace } = agent;
  const definition = answerDefinition(plan, assignment.plan.output);
  const isAnswer = ({ name }: ToolCall): boolean => name === ANSWER_TOOL;
  function rowsOf({ arguments: written }: ToolCall): unknown[] {
    const given = readLoosely(definition, written);
    if (isObject(given) && Array.isArray(given.rows)) return given.rows;
    throw new ToolError(`Nothing was delivered: ${ANSWER_TOOL} takes \`rows\`, a list with an entry for each row.`);
  }

  rowsOf(call);
  if (transcript.openCalls().filter(isAnswer).length > 1) return "Noted.";
  const rows = (transcript.recent.at(-1)?.reply.calls ?? []).filter(isAnswer).flatMap(rowsOf);
  const file = await workspace.blobs.put(JSON.stringify(rows));
  agent.answer({ text: "Your answers were delivered." });
  return agent.leave({ kind: "rows", file });
}
