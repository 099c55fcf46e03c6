// Starts a follow-up or a fork. The kept steps are copied as events that cause nothing, so no effect happens again.
import { isDeepStrictEqual } from "node:util";
import {
  type Agent,
  accountOf,
  agentOf,
  type Brief,
  type FileRef,
  isRecursive,
  isSameFile,
  MEMORY_FOLDER,
  mayDelegate,
  type Plan,
  ROOT_AGENT,
  type Run,
  SKILLS_FOLDER,
  type ToolResult,
} from "@errand/protocol";
import type { BranchPoint } from "./branch-point.ts";
import type { Decision } from "./decision.ts";
import { effectsOf } from "./effects.ts";
import { isKept, keptEvents } from "./kept-events.ts";
import { start } from "./start.ts";

/** @param text what the user says to the parent */
export function* branch(plan: Plan, point: BranchPoint, text: string | undefined): Decision<"done"> {
  const { state: old, events } = point;
  if (events.length === 0) return yield* start({ ...plan, goal: paragraphs(plan.goal, text) });
  const root = agentOf(old, ROOT_AGENT);
  const needsPrompt = root.entries > 0 && (root.needsPrompt || isPromptStale(plan, old.plan));

  yield { type: "run.started", plan };
  yield* keptEvents(plan, point, needsPrompt);
  for (const { id, parent, phase } of old.agents.values().filter(isKept))
    if (parent && phase !== "finished") yield { type: "agent.cancelled", agent: id };
  for (const result of lastResults(old, root, text !== undefined))
    yield { type: "tool.answered", agent: ROOT_AGENT, result, changes: [], ms: 0 };

  const { workspace, written, added } = filesFor(plan, old);
  const brief = briefFor(plan, old, text, added);
  const isExtended = !needsPrompt && accountOf(root.model) === accountOf(plan.lineup.parent);
  const measured = isExtended ? root.measured : undefined;
  yield { type: "run.branched", workspace: [...workspace], written, brief, needsPrompt, measured };
  if (plan.rules !== old.rules.text) yield { type: "run.reanchored", rules: plan.rules };
  yield { type: "agent.queued", agent: ROOT_AGENT };
  return "done";
}

const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");

/**
 * Whether the parent needs a new system text and new tools, which costs the provider's cache. New limits, new rules and
 * the loss of an output or a memory do not, since those can be said at the end of the request.
 */
function isPromptStale(plan: Plan, old: Plan): boolean {
  const stated = (one: Plan): unknown[] => [
    accountOf(one.lineup.parent),
    one.instructions,
    mayDelegate(one),
    isRecursive(one),
    one.tools?.map(({ name }) => name).sort() ?? [],
    one.web,
    one.skills?.map(({ name, description }) => [name, description]) ?? [],
  ];
  const gains = (of: (one: Plan) => unknown): boolean => of(plan) !== undefined && of(old) === undefined;
  const isGained = gains(({ output }) => output) || gains(({ memory }) => memory);
  const losesChanges = plan.output && old.output?.changes && !plan.output.changes;
  return isGained || Boolean(losesChanges) || !isDeepStrictEqual(stated(plan), stated(old));
}

/** Answers the calls during which the old run ended, so that none of them runs again. */
function lastResults(old: Run, root: Agent, hasText: boolean): ToolResult[] {
  return root.openCalls.map((name, index) => {
    const isUnderWay = root.openCalls.slice(0, index).every((other) => other === "delegate" && name === other);
    if (!isUnderWay) return { text: "Not run: the run had ended.", isError: true };
    const verdict = root.candidates.size === 0 && !root.review ? [...root.verdicts.values()].at(-1) : undefined;
    if (name === "submit" && verdict?.kind === "passed")
      return { text: hasText ? "Accepted. The user's next message follows." : "Accepted. This run must submit anew." };
    if (name === "submit" && verdict?.kind === "failed")
      return { text: ["Not accepted:", ...verdict.problems].join("\n"), isError: true };
    return { text: paragraphs("The run ended during this call.", index === 0 && effectsIn(old)), isError: true };
  });
}

function effectsIn(old: Run): string | undefined {
  const effects = effectsOf(old, agentOf(old, ROOT_AGENT));
  return effects && ["These calls have been made so far:", ...effects].join("\n");
}

/** The parent's files as they were, with the new run's inputs, skills and memory laid over them. */
function filesFor(plan: Plan, old: Run): { workspace: Map<string, FileRef>; written: string[]; added: string[] } {
  const root = agentOf(old, ROOT_AGENT);
  // If a cascade's first tier or a saved script did the work, the parent has not seen it.
  const author = (root.entries === 0 && root.children.find(({ role }) => role === "first-tier")) || root;
  const workspace = new Map(author.workspace);
  const written = new Set(author.written);
  const { output } = plan.from ?? {};
  if (output && root.entries === 0 && !old.plan.output?.changes) workspace.set(output.name, output.file);

  const [before, after] = [new Map(old.plan.inputs), new Map(plan.inputs)];
  for (const path of before.keys()) if (!after.has(path)) workspace.delete(path);
  const added = plan.inputs.filter(([path, ref]) => !isSameFile(ref, before.get(path)));
  for (const path of workspace.keys()) {
    const isMemory = plan.memory !== undefined && path.startsWith(MEMORY_FOLDER);
    if (isMemory || (old.plan.skills && path.startsWith(SKILLS_FOLDER))) workspace.delete(path);
  }
  const memories = plan.memory === undefined ? [] : (plan.memories ?? []);
  for (const [path, ref] of [...added, ...memories, ...(plan.skills ?? []).flatMap(({ files }) => files)])
    workspace.set(path, ref);
  for (const [path] of added) written.delete(path);
  return { workspace, written: [...written].filter((path) => workspace.has(path)), added: added.map(([path]) => path) };
}

/** A fork that changes nothing of which the parent must hear has no brief. */
function briefFor(plan: Plan, old: Run, text: string | undefined, files: string[]): Brief | undefined {
  if (agentOf(old, ROOT_AGENT).entries === 0) {
    const made = plan.from?.output && "An earlier run did this, and its work is among your files.";
    return { task: paragraphs(plan.goal, made, effectsIn(old), text && `The user now says:\n${text}`) };
  }
  const task = paragraphs(plan.goal !== old.plan.goal && `The goal is now:\n${plan.goal}`, text);
  const hasNews = task !== "" || files.length > 0 || plan.from?.hasOtherOutput;
  return hasNews ? { task, files } : undefined;
}
