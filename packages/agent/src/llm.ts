// The loop of an agent that answers one `llm()` call. It has no tools, and its reply is its report.
import { messageOf, type Report, spokenText } from "@errand/protocol";
import type { Agent } from "./agent.ts";
import { StepRunner } from "./step-runner.ts";
import { checkFile, describeCheck } from "./tools/submit.ts";

const PROMPT = "A program reads your reply. Give what is asked for, and nothing else.";
const FENCED = /^```\w*\s*\n(.*)\n\s*```$/s;

export async function runLlmCall(agent: Agent): Promise<never> {
  const { transcript, assignment, workspace, rules } = agent;
  const { brief, schema } = assignment;
  if (brief?.prompt) {
    const form =
      schema !== undefined && `Reply with JSON alone, which fits this JSON Schema: ${JSON.stringify(schema)}`;
    const system = [PROMPT, form, rules.text && `Rules:\n${rules.text}`].filter(Boolean).join("\n\n");
    agent.note({ type: "agent.prompted", system, tools: [], rules: rules.revision });
    agent.note({ type: "agent.told", text: await workspace.blobs.get(brief.prompt), briefed: true });
  }
  const steps = new StepRunner(agent);
  for (;;) {
    for (const _ of transcript.openCalls()) agent.answer({ text: "You have no tools. Reply in text.", isError: true });
    const [reply] = transcript.silent;
    if (reply && transcript.unseen.length === 0 && !transcript.isPaused) {
      const problem = await deliver(agent, spokenText(reply.text));
      if (agent.stepsLeft === 0) await report(agent, { status: "blocked", summary: problem });
      agent.tell(`${problem}\nReply again, with the JSON alone.`);
    }
    await steps.step();
  }
}

const report = (agent: Agent, said: Pick<Report, "status" | "summary" | "data">): Promise<never> =>
  agent.leave({ kind: "report", report: { ...said, files: [], facts: [] } });

/** Ends the agent with its reply, or else says how the reply fails its schema. */
async function deliver(agent: Agent, text: string): Promise<string> {
  if (agent.assignment.schema === undefined) return report(agent, { status: "done", summary: text });
  const json = text.trim().replace(FENCED, "$1");
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch (error) {
    return `The reply is not JSON: ${messageOf(error)}`;
  }
  const verdict = await checkFile(
    agent,
    `${agent.transcript.steps}.0`,
    "reply.json",
    await agent.workspace.blobs.put(json),
  );
  if (verdict.kind === "passed") return report(agent, { status: "done", summary: "", data });
  const problem = describeCheck("The reply", verdict);
  return verdict.kind === "failed" ? problem : report(agent, { status: "blocked", summary: problem });
}
