import type { App } from "@errand/app";
import { raiseFor, settingOf } from "@errand/app/limits";
import {
  type AgentSummary,
  count,
  dollars,
  duration,
  hasPassed,
  inert,
  oneLine,
  type Run,
  type RunSummary,
  type Store,
  stateOf,
  type Tokens,
} from "@errand/protocol";
import { shown } from "@errand/task";
import { renderAssurance } from "./assurance.ts";
import { renderContext } from "./context.ts";
import { commandsFor, renderItem } from "./inbox.ts";
import { renderRows } from "./rows.ts";
import { headedTable, paint, paragraphs, table } from "./terminal.ts";

const AGENTS_LISTED_MAX = 40;
const TOKEN_COLUMNS = ["uncachedInput", "cacheRead", "cacheWrite", "output"] satisfies (keyof Tokens)[];

/** How a run went, its bill, and what to do next. */
export function renderReport(
  app: App,
  run: Run,
  summary: RunSummary,
  { savedAt, out, withContext }: { savedAt?: string; out?: string; withContext?: boolean } = {},
): string {
  const { answer, detail, warnings, inbox } = summary;
  return paragraphs([
    [headline(summary), ...(detail ? [inert(detail)] : [])],
    answer ? [inert(answer)] : [],
    renderRows(summary),
    ...inbox.map((item) => [renderItem(item), paint("dim", commandsFor(item))]),
    ...(summary.reused
      ? [[`A saved script made it, so no model ${isFree(summary) ? "" : "but the judge "}was called.`]]
      : []),
    isFree(summary) ? [] : renderBill(summary),
    !summary.rows && (withContext || summary.agents.some(({ context }) => context.cuts > 0))
      ? renderContext(summary)
      : [],
    summary.status === "accepted" ? renderAssurance(summary.assurance) : [],
    [...warnings.map(inert), ...notes(run, summary)].map((line) => paint("yellow", line)),
    table(nextSteps(app, run, summary, savedAt, out)),
  ]);
}

/** One turn of a conversation: the answer or the output, and the cost. A turn that failed gets its whole report. */
export function renderTurn(
  app: App,
  run: Run,
  summary: RunSummary,
  savedAt: string | undefined,
  totalUsd: number,
): string {
  const { id, answer, usd, warnings } = summary;
  const cost = paint("dim", `This turn cost ${dollars(usd)}, and the conversation ${dollars(totalUsd)}. Run ${id}.`);
  if (!hasPassed(summary)) return `${renderReport(app, run, summary)}\n${cost}`;
  const said =
    answer === null
      ? [headline(summary), ...table(nextSteps(app, run, summary, savedAt).slice(0, -1))]
      : [inert(answer)];
  return [...said, ...[...warnings.map(inert), ...notes(run, summary)].map((line) => paint("yellow", line)), cost].join(
    "\n",
  );
}

const isFree = ({ reused, agents }: RunSummary): boolean => reused && agents.every(({ steps }) => steps === 0);

function headline(summary: RunSummary): string {
  const { id, task, status, output, repairs, seconds, from } = summary;
  const facts = [
    output && `${output.records === null ? "" : `${count(output.records, "record")} in `}${oneLine(output.file)}`,
    status === "unchecked" && "the task names no output to check",
    repairs > 0 && count(repairs, "repair"),
    duration(seconds),
    from && `from step ${from.step} of ${from.run}`,
  ];
  const colour = hasPassed(summary) ? "green" : status === "running" || status === "waiting" ? "cyan" : "red";
  return `${oneLine(task)} ${id} ${paint(colour, stateOf(summary))}: ${facts.filter(Boolean).join(", ")}`;
}

/** A table's workers, and the workers of any run that has many, are summed by model. An agent has a line for each of its models. */
function renderBill({ agents: all, from, usd, replayed, rows: table }: RunSummary): string[] {
  // The workers that were kept from another run are on that run's bill.
  const agents = all.filter(
    (agent) => !from || agent.role === "parent" || agent.steps + agent.usd + agent.unconfirmedUsd > 0,
  );
  const parts = agents.flatMap(
    (agent) =>
      agent.models?.map((part) => ({
        ...agent,
        ...part,
        status: part.model === agent.model ? agent.status : "moved on",
      })) ?? agent,
  );
  const sum = (figure: (agent: AgentSummary) => number, among: AgentSummary[]): string =>
    among.reduce((total, agent) => total + figure(agent), 0).toLocaleString("en-US");
  const figures = (among: AgentSummary[]): string[] => [
    sum((agent) => agent.steps, among),
    ...TOKEN_COLUMNS.map((kind) => sum((agent) => agent.tokens[kind], among)),
  ];
  const head = ["agent", "model", "status", "steps", "input", "cache read", "cache write", "output"];
  const isSummed = table !== undefined || agents.length > AGENTS_LISTED_MAX;
  const lines = Map.groupBy(parts, ({ id, role, model }) => `${isSummed && role === "worker" ? "" : id} ${model}`);
  const rows = Array.from(lines.values(), (among) => [
    among.length > 1 ? count(among.length, "worker") : (among[0]?.id ?? ""),
    oneLine(among[0]?.model ?? ""),
    Array.from(
      Map.groupBy(among, ({ status }) => status),
      ([status, { length }]) => (length < among.length ? `${length} ${status}` : status),
    ).join(", "),
    ...figures(among),
    dollars(among.reduce((total, agent) => total + agent.usd, 0)),
  ]);
  const total = lines.size > 1 ? [["total", "", "", ...figures(agents), dollars(usd)]] : [];
  return headedTable([[...head, replayed ? "replayed cost" : "cost"], ...rows, ...total], 3);
}

function notes({ plan }: Run, summary: RunSummary): string[] {
  const { unconfirmedUsd } = summary;
  const replay = isFree(summary) ? undefined : plan.replay;
  return [
    ...(unconfirmedUsd > 0
      ? [`Unconfirmed: up to ${dollars(unconfirmedUsd)} more, for calls whose usage never arrived.`]
      : []),
    ...(replay
      ? ["This was a replay: the models' replies came from a recording, and nothing was spent. All else really ran."]
      : []),
    ...(replay?.note ? [inert(replay.note)] : []),
  ];
}

function nextSteps(
  app: App,
  run: Run,
  { id, status, reason, detail, rows }: RunSummary,
  savedAt?: string,
  out?: string,
): string[][] {
  const resume = `errand resume ${id}${out === undefined ? "" : ` --out ${oneLine(/^[\w./-]+$/.test(out) ? out : JSON.stringify(out))}`}`;
  const steps = [];
  const store = run.plan.output?.store;
  if (status === "accepted") steps.push(["Output", savedAt ? oneLine(shown(savedAt)) : `errand result ${id}`]);
  if (status === "accepted" && run.plan.from?.output && !run.plan.output?.changes)
    steps.push(["Changes", `errand result ${id} --diff`]);
  if (status === "accepted" && store) steps.push(["Stored", `${describeStore(app, store)}, and read back`]);
  if (status === "running" || status === "waiting") steps.push(["Follow", resume], ["Cancel", `errand cancel ${id}`]);
  const raise = raiseFor(run);
  if (rows?.done && status !== "accepted") steps.push(["Good rows", `errand result ${id} --partial`]);
  if (status === "stopped" || (status === "rejected" && reason !== "table"))
    steps.push(["Go on", raise ? `${resume} --set ${settingOf(raise, raise.suggested)}` : resume]);
  if (raise?.most !== undefined && raise.least > raise.most)
    steps.push(["", `First raise budget.run in the config, which allows ${dollars(raise.most)}.`]);
  if (reason === "provider" && detail?.includes("context.policy"))
    steps.push(["", `errand resume ${id} --set context.policy=auto changes the policy.`]);
  else if (reason === "provider")
    steps.push(["", "Add --parent-model or --worker-model to go on with another model, or with a mended entry."]);
  if (reason === "policy")
    steps.push(["", "That reads the policy again. Or choose another, with --set context.policy=auto."]);
  if (reason === "validator") steps.push(["", "A run keeps its checks. After a change to one, start a new run."]);
  return [...steps, ["Log", `errand log ${id}`]];
}

function describeStore({ remote, home }: App, { table: name, database, urlEnv }: Store): string {
  const place = urlEnv || remote ? `the database ${database}` : shown(home.file("results.db"));
  return oneLine(`in the table ${name} of ${place}`);
}
