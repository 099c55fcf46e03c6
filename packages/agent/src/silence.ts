import { ANSWER_TOOL, clip, holdsCall, type Reply, spokenText, VERDICT_TOOL } from "@errand/protocol";
import type { Agent } from "./agent.ts";
import { failSubmit } from "./tools/submit.ts";

const NUDGES_MAX = 1;
const MARKUP_NUDGES_MAX = 3;
const QUOTE_MAX = 1500;

/** Deals with a reply that called nothing, if that is how the transcript ends. */
export async function handleSilence(agent: Agent): Promise<void> {
  const { silent, unseen, isPaused } = agent.transcript;
  const reply = silent[0];
  if (!reply || unseen.length > 0 || isPaused) return;
  const { tools, rubric, plan } = agent.assignment;
  const ending = rubric
    ? VERDICT_TOOL
    : tools.find((tool) => tool === "submit" || tool === "report" || (plan.rows && tool === ANSWER_TOOL));
  const offered = agent.transcript.tools.map(({ name }) => name);
  const answer = spokenText(reply.text);
  const isMarkup = (other: Reply): boolean => holdsCall(spokenText(other.text) || other.text, offered);
  const alike = silent.filter((other) => isMarkup(other) === isMarkup(reply)).length;

  if (!ending && !isMarkup(reply) && answer.trim()) return agent.leave({ kind: "answer", answer });
  if (isMarkup(reply) && alike <= MARKUP_NUDGES_MAX) {
    return agent.tell("Nothing ran: your reply held a call as text. Make it as a real tool call, without the markup.");
  }
  if (!isMarkup(reply) && alike <= NUDGES_MAX) {
    const lack = reply.text.trim() ? "Your reply held no answer, only reasoning or markup." : "Your reply was empty.";
    return agent.tell(ending ? `You called no tool. Your work ends only with \`${ending}\`.` : lack);
  }
  if (ending === "submit") {
    return agent.tell(await failSubmit(agent, `${agent.transcript.steps}.0`, "You replied without calling any tool."));
  }
  // If the run is resumed, or the worker sent back, the model is asked afresh.
  agent.tell("Your work was stopped, as you made no call and gave no answer.");
  const said = isMarkup(reply) ? "It kept writing calls as text." : lastWords(reply);
  return agent.leave({
    kind: "stuck",
    detail: `${agent.id} stopped calling tools without ${rubric ? "a verdict" : ending === "report" ? "reporting" : "answering"}. ${said}`,
  });
}

const lastWords = ({ text }: Reply): string =>
  text.trim() ? `Its last words: ${JSON.stringify(clip(text, QUOTE_MAX))}` : "Its reply was empty.";
