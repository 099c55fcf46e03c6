import type { Drafts } from "@errand/app/drafts";
import { describeCall, progressLine, stepLine } from "@errand/app/watch/lines";
import {
  type Agent,
  activeMs,
  agentOf,
  type Commit,
  clip,
  describeEvent,
  describeMissingService,
  describeRows,
  dollars,
  duration,
  type Event,
  inert,
  oneLine,
  ROOT_AGENT,
  type Run,
  stepLimit,
  summarizeAgent,
  summarizeRows,
  toUsd,
} from "@errand/protocol";
import stringWidth from "fast-string-width";
import { type LiveArea, liveArea, wrapLines } from "./live-area.ts";
import { paint, table, tell } from "./terminal.ts";

const FRAME_MS = 100;
const BAR_WIDTH = 20;

export interface Progress extends Disposable {
  update(commit: Commit): void;
  /** Leaves the screen to a prompt, or takes it back. */
  pause(paused: boolean): void;
}

/** On stderr: a live tree for a terminal, and plain lines for anything else. */
export function showProgress(run: Run, drafts: Drafts): Progress {
  const draw = run.plan.stepwise ? undefined : liveArea();
  return draw ? liveTree(run, drafts, draw) : plainLines(run);
}

function plainLines(run: Run): Progress {
  for (const post of run.missingServices) tell(describeMissingService(post));
  const { stepwise, replay, rows } = run.plan;
  const usual = rows ? rowsLines(run) : progressLine;
  const lineOf = stepwise ? (event: Event) => stepLine(event, replay !== undefined) : usual;
  let held: string[] | undefined;
  return {
    update({ events }) {
      const lines = events.flatMap((event) => lineOf(event) ?? []);
      if (held) held.push(...lines);
      else lines.forEach(tell);
    },
    pause(paused) {
      held?.forEach(tell);
      held = paused ? [] : undefined;
    },
    [Symbol.dispose]() {},
  };
}

/** A table's workers are many and alike, so the lines tell of its rounds, and of each tenth of its rows. */
function rowsLines(run: Run): (event: Event) => string | undefined {
  let told = 0;
  return (event) => {
    if (event.type === "rows.asked") return describeEvent(event);
    if (event.type === "model.replied" || event.type === "candidate.judged") return undefined;
    if (event.type !== "rows.answered") return progressLine(event);
    const rows = summarizeRows(run);
    const tenths = rows && rows.done < rows.total ? Math.floor((10 * rows.done) / rows.total) : 0;
    if (!rows || tenths <= told) return undefined;
    told = tenths;
    return describeRows(rows);
  };
}

function liveTree(run: Run, drafts: Drafts, draw: LiveArea): Progress {
  const lastCalls = new Map<string, string>();
  let isPaused = false;
  const timer = setInterval(() => {
    if (isPaused) return;
    const tree = renderTree(run, lastCalls, process.stderr);
    draw([tree, ...draftLines(drafts.current, tree.split("\n").length, process.stderr)].join("\n"));
    void drafts.refresh();
  }, FRAME_MS);
  return {
    update({ events }) {
      for (const event of events) {
        if (event.type === "model.replied") lastCalls.set(event.agent, event.reply.calls.map(describeCall).join("; "));
      }
    },
    pause(paused) {
      isPaused = paused;
      draw.clear();
    },
    [Symbol.dispose]() {
      clearInterval(timer);
      draw.clear();
    },
  };
}

function renderTree(run: Run, lastCalls: Map<string, string>, screen: NodeJS.WriteStream): string {
  const root = agentOf(run, ROOT_AGENT);
  const width = screen.columns - 1;
  const lines = [
    ...(run.plan.rows ? roundLines(run) : agentLines(run, root, lastCalls, screen)),
    ...run.missingServices.map(describeMissingService),
  ];
  return [paint("bold", crop(budgetLine(run, root), width), screen), ...lines.map((line) => crop(line, width))].join(
    "\n",
  );
}

/** The end of the parent's reply so far, or else the last line of each other reply, in the rows that the tree leaves. */
function draftLines(drafts: Map<string, string>, rowsUsed: number, screen: NodeJS.WriteStream): string[] {
  const [width, room] = [screen.columns - 1, screen.rows - rowsUsed - 2];
  if (drafts.size === 0 || room < 1) return [];
  const wrap = (text: string, rows: number, columns: number): string[] =>
    wrapLines(inert(text.slice(-rows * columns)), columns).slice(-rows);
  const own = drafts.get(ROOT_AGENT);
  if (own) return ["", ...wrap(own, room, width)];
  const others = [...drafts].slice(0, room);
  return [
    "",
    ...others.map(([agent, text]) => `${agent}: ${wrap(oneLine(text.slice(-width)), 1, width - agent.length - 2)}`),
  ];
}

function roundLines(run: Run): string[] {
  const rows = summarizeRows(run);
  const { round, isTallying } = run.rows;
  const doing = round && !isTallying ? describeEvent({ type: "rows.asked", round }) : "with the validator";
  return rows ? [`${bar(rows.done, rows.total)}  ${describeRows(rows)}`, doing] : [];
}

function agentLines(run: Run, root: Agent, lastCalls: Map<string, string>, screen: NodeJS.WriteStream): string[] {
  const all = [...branches(root, "", "")];
  // Where the screen is too short, those still at work keep their place.
  const room = Math.max(1, screen.rows - 5);
  const isBusy = ({ agent }: Branch): boolean => agent.phase !== "finished";
  const shown = all.length > room ? all.filter(isBusy).slice(0, room) : all;

  const rows = shown.map(({ agent, lead }) => [
    lead + agent.id,
    oneLine(agent.model.model),
    `${agent.steps}/${stepLimit(run, agent)} steps`,
    dollars(toUsd(agent.own.spent)),
    actionOf(run, agent, lastCalls.get(agent.id)),
  ]);
  return [...table(rows, 2, 4), ...(shown.length < all.length ? [`and ${all.length - shown.length} more`] : [])];
}

function bar(part: number, whole: number): string {
  const filled = Math.min(BAR_WIDTH, Math.ceil((BAR_WIDTH * part) / (whole || 1)));
  return "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled);
}

function budgetLine(run: Run, { family: { spent, unconfirmed } }: Agent): string {
  return [
    bar(spent + unconfirmed, run.limits.nanos),
    `${dollars(toUsd(spent))} of ${dollars(toUsd(run.limits.nanos))}${run.plan.replay ? " (replayed)" : ""}`,
    ...(unconfirmed > 0 ? [`${dollars(toUsd(unconfirmed))} unconfirmed`] : []),
    duration(activeMs(run, Date.now()) / 1000),
  ].join("  ");
}

interface Branch {
  agent: Agent;
  lead: string;
}

function* branches(agent: Agent, lead: string, indent: string): Generator<Branch> {
  yield { agent, lead };
  const children = agent.children.filter(({ role }) => role !== "llm");
  for (const child of children) {
    const isLast = child === children.at(-1);
    yield* branches(child, indent + (isLast ? "└ " : "├ "), indent + (isLast ? "  " : "│ "));
  }
}

function actionOf(run: Run, agent: Agent, calls: string | undefined): string {
  if (agent.phase === "idle" && agent.candidates.size > 0) return "with the validator";
  if (run.reuse.phase !== "over")
    return run.reuse.phase === "trying" ? "trying saved scripts" : "waiting for another run's script";
  const outside = agent.external.values().find(({ result }) => !result);
  if (outside) return outside.asking ? "waiting for a person" : (calls ?? "calling a tool");
  if (agent.review && !run.ended) return "waiting for the judge";
  const llmCalls = agent.children.filter(({ role }) => role === "llm");
  const answered = llmCalls.filter(({ phase }) => phase === "finished").length;
  if (answered < llmCalls.length && !run.ended) return `waiting for llm(): ${answered} of ${llmCalls.length} answered`;
  if (agent.wait?.workers.length === 0 && !run.ended) return "waiting for a message";
  if (agent.phase === "idle" && !run.ended) return "waiting for its workers";
  if (agent.phase !== "leased") return summarizeAgent(run, agent).status;
  if (agent.retryAt > Date.now()) return `waiting to try again (${agent.failures.at(-1)})`;
  if (agent.openCalls.length > 0) return calls ?? agent.openCalls.map(oneLine).join("; ");
  return calls ? `thinking, after ${calls}` : "thinking";
}

function crop(line: string, width: number): string {
  let length = width;
  while (stringWidth(clip(line, length)) > width) length--;
  return clip(line, length);
}
