import type { Brief } from "@errand/protocol";
import type { Agent } from "./agent.ts";
import { answerCalls } from "./calls.ts";
import { judgeBriefing } from "./judging.ts";
import { runLlmCall } from "./llm.ts";
import { briefing, systemPrompt } from "./prompts.ts";
import { handleRepetition } from "./repetition.ts";
import { rowsBriefing } from "./rows.ts";
import { handleSilence } from "./silence.ts";
import { StepRunner } from "./step-runner.ts";
import { definitionsFor, offerView } from "./tools/index.ts";

/** The loop of every agent. It goes on from wherever the transcript stops, and ends by throwing `Halted`. */
export async function runAgent(agent: Agent): Promise<never> {
  if (agent.assignment.role === "llm") return runLlmCall(agent);
  const steps = new StepRunner(agent);
  await takeBrief(agent);
  for (;;) {
    await answerCalls(agent);
    await handleRepetition(agent);
    await handleSilence(agent);
    await offerView(agent);
    await steps.step();
  }
}

async function takeBrief(agent: Agent): Promise<void> {
  const { transcript, assignment } = agent;
  if (assignment.needsPrompt || (assignment.brief && !transcript.isPrompted)) {
    const tools = await definitionsFor(agent);
    agent.note({ type: "agent.prompted", system: systemPrompt(agent), tools, rules: agent.rules.revision });
  }
  if (!assignment.brief) return;
  for (const [index, { name }] of transcript.openCalls().entries()) {
    const mayHaveRun = index === 0 && assignment.plan.tools?.some((tool) => tool.name === name);
    const text = mayHaveRun
      ? "Your work ended during this call, which may have taken effect."
      : "Not run: your work had ended.";
    agent.answer({ text, isError: true });
  }
  agent.note({ type: "agent.told", text: await firstWords(agent, assignment.brief), briefed: true });
}

async function firstWords(agent: Agent, brief: Brief): Promise<string> {
  const { rubric, plan } = agent.assignment;
  if (rubric) return judgeBriefing(agent, brief, rubric);
  return plan.rows ? rowsBriefing(agent, plan.rows, brief) : briefing(agent, brief);
}
