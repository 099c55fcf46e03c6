import { setImmediate } from "node:timers/promises";
import { ANSWER_TOOL, clip, type Delegation, nearest, type ToolCall, type ToolResult } from "@errand/protocol";
import type { Agent } from "./agent.ts";
import { ToolError } from "./errors.ts";
import { saveMemory } from "./memory.ts";
import { fit, resultRoom } from "./results.ts";
import { answerRows } from "./tools/answer.ts";
import { readArguments } from "./tools/arguments.ts";
import { delegateArguments, delegationOf, renderOutcome } from "./tools/delegate.ts";
import { renderFanOut } from "./tools/each.ts";
import { callUserTool, overruled } from "./tools/external.ts";
import { builtInTool, TOOLS, toolsOnOffer } from "./tools/index.ts";

type OpenCall = ToolCall & { key: string };

/** The names that other harnesses give their shell tool. */
const SHELL = /^(bash|shell|python|exec|terminal)/i;

const REPORT_MAX = 4000;
/** Enough for a worker's id and status, and the name of the file that holds the rest. */
const REPORT_MIN = 160;

/** Runs the last reply's calls in order. Only adjacent delegations run in parallel. */
export async function answerCalls(agent: Agent): Promise<void> {
  const calls = agent.transcript.openCalls();
  const delegates = (call: OpenCall): boolean =>
    call.name === "delegate" && agent.assignment.tools.includes("delegate");
  for (let call = calls[0]; call; call = calls[0]) {
    if (delegates(call)) {
      const others = calls.findIndex((other) => !delegates(other));
      await answerDelegations(agent, calls.splice(0, others < 0 ? calls.length : others));
    } else {
      const began = Date.now();
      const result = (await overruled(agent, call)) ?? (await saveMemory(agent, await runTool(agent, call)));
      agent.answer(await fit(agent, call.key, result, resultRoom(agent)), Date.now() - began);
      calls.shift();
      // Yield, so that a long list of calls does not hold up the guard's pings or other agents.
      if (calls.length > 0) await setImmediate();
    }
  }
}

async function runTool(agent: Agent, call: OpenCall): Promise<ToolResult> {
  try {
    const isGranted = agent.assignment.tools.includes(call.name);
    // A tool that was offered but not granted belongs to the context policy, which reads the call before the next
    // request. The exception is `submit`, which stays on offer in a follow-up that has no output.
    const isOffered = call.name !== "submit" && agent.transcript.tools.some(({ name }) => name === call.name);
    if (!isGranted && isOffered) return { text: "Noted." };
    const users = agent.assignment.plan.tools?.find(({ name }) => name === call.name);
    if (isGranted && users) return await callUserTool(agent, users, call);
    const { rows } = agent.assignment.plan;
    if (rows && isGranted && call.name === ANSWER_TOOL) return { text: await answerRows(agent, rows, call) };
    const tool = isGranted && builtInTool(agent, call.name);
    if (!tool) throw notGranted(agent, call.name);
    const { parameters, run } = tool;
    const { value, ignored } = readArguments(call.name, parameters, call.arguments);
    const result = await run(value, agent, call.key);
    return typeof result === "string" ? { text: result + ignored } : { ...result, text: result.text + ignored };
  } catch (error) {
    return asResult(error);
  }
}

async function answerDelegations(agent: Agent, calls: OpenCall[]): Promise<void> {
  const results = new Map<string, ToolResult>();
  const asked: { key: string; delegation: Delegation; ignored: string }[] = [];
  for (const call of calls) {
    const { key, arguments: written } = call;
    const result = await overruled(agent, call);
    if (result) {
      results.set(key, result);
      continue;
    }
    try {
      const { value, ignored } = readArguments("delegate", delegateArguments(agent), written);
      asked.push({ key, delegation: await delegationOf(value, agent), ignored });
    } catch (error) {
      results.set(key, asResult(error));
    }
  }

  const keys = calls.map(({ key }) => key);
  const delegations = asked.map(({ key, delegation }): [string, Delegation] => [key, delegation]);
  const outcomes = await agent.ask("delegate", { delegations });
  for (const [index, { key, delegation, ignored }] of asked.entries()) {
    const outcome = outcomes !== "diverged" && outcomes[index];
    if (!outcome) continue;
    const result = Array.isArray(outcome)
      ? await renderFanOut(agent, key, outcome)
      : renderOutcome(agent, delegation, outcome);
    results.set(key, { ...result, text: result.text + ignored });
  }

  // Reports that come back together share the room of one result.
  const room = Math.max(REPORT_MIN, Math.min(REPORT_MAX, Math.floor(resultRoom(agent, 1) / calls.length)));
  for (const key of keys) agent.answer(await fit(agent, key, results.get(key) ?? { text: "" }, room));
}

function notGranted(agent: Agent, name: string): ToolError {
  const { plan } = agent.assignment;
  const tools = toolsOnOffer(agent);
  const yours = `Your tools are: ${tools.join(", ")}.`;
  if (name === "delegate")
    return new ToolError(`You may not delegate: it is not granted, or past the depth limit. ${yours}`);
  if (Object.hasOwn(TOOLS, name) || plan.tools?.some((tool) => tool.name === name))
    return new ToolError(`You were not granted ${name}. ${yours}`);
  const meant = SHELL.test(name) && tools.includes("run_code") ? "run_code" : nearest(name, tools);
  return new ToolError(`There is no tool ${JSON.stringify(clip(name, 80))}; the nearest is ${meant}. ${yours}`);
}

function asResult(error: unknown): ToolResult {
  if (!(error instanceof ToolError)) throw error;
  return { text: `Error: ${error.message}`, isError: true };
}
