import type { Appended } from "@errand/bus";
import {
  type Agent,
  agentOf,
  digest,
  type Event,
  fold,
  ownEvents,
  ROOT_AGENT,
  type Run,
  toUsd,
} from "@errand/protocol";
import { TraceFlags } from "@opentelemetry/api";
import { parseTraceParent } from "@opentelemetry/core";
import { noticesIn } from "../outbox/receiver.ts";
import { AgentSpans } from "./agent-spans.ts";
import type { Span } from "./span.ts";

const ENDS_AGENT: Event["type"][] = ["agent.reported", "agent.cancelled", "rows.answered", "review.graded"];
const FAILURES = ["rejected", "stopped", "failed"];

/**
 * The spans of a run since it last ended. A run that is resumed goes on in the same trace, under its first span. Ids come
 * from the journal alone, so a repeated export gives the same spans.
 * @param journal ends with a commit in which the run ends
 */
export function traceOf(id: string, journal: Appended[], withContent: boolean): { traceId: string; spans: Span[] } {
  const seed = `${id} ${journal[0]?.commit.at}`;
  const spanId = (name: string): string => digest(`${seed} ${name}`).slice(0, 16);
  const from = journal.slice(0, -1).findLastIndex(({ commit }) => noticesIn(commit).includes("ended")) + 1;
  let run: Run | undefined;
  let spell: RunSpans | undefined;
  for (const [index, { commit }] of journal.entries()) {
    const own = new Set(ownEvents(commit.events));
    for (const event of commit.events) {
      run = fold(id, run, event, commit.at);
      // A cost can be settled between a run's end and its resume.
      if (index < from || !own.has(event) || (!spell && run.ended && event.type !== "run.ended")) continue;
      spell ??= new RunSpans(run, commit.at, (count) => spanId(`${from} ${count}`), withContent);
      spell.add(event, commit.at);
    }
  }
  const caller = parseTraceParent(run?.plan.caller?.traceparent ?? "");
  const isWanted = !caller || (caller.traceFlags & TraceFlags.SAMPLED) !== 0;
  const spans = spell?.finish(from === 0 ? caller?.spanId : spanId("0 0")) ?? [];
  return { traceId: caller?.traceId ?? digest(seed).slice(0, 32), spans: isWanted ? spans : [] };
}

/** The spans of a run, from a start or a resume to the next end. */
class RunSpans {
  private readonly run: Run;
  private readonly spans: Span[] = [];
  private readonly root: Span;
  private readonly agents = new Map<Agent, AgentSpans>();
  private readonly idOf: (count: number) => string;
  private readonly withContent: boolean;
  /** The validator's work on saved scripts or on a round of rows, which belongs to no agent. */
  private check: Span | undefined;
  private nanos = 0;

  constructor(run: Run, at: number, idOf: (count: number) => string, withContent: boolean) {
    this.run = run;
    this.idOf = idOf;
    this.withContent = withContent;
    const { name, labels, caller, batch } = run.plan;
    this.root = this.open(`invoke_workflow ${name}`, undefined, at, {
      "gen_ai.operation.name": "invoke_workflow",
      "gen_ai.workflow.name": name,
      "errand.caller": caller?.token,
      "errand.batch": batch?.id,
      ...Object.fromEntries(Object.entries(labels).map(([key, value]) => [`errand.label.${key}`, value])),
    });
  }

  add(event: Event, at: number): void {
    const { run } = this;
    if (event.type === "attempt.settled") this.nanos += event.nanos;
    if (event.type === "reuse.queued" || event.type === "rows.queued")
      this.check ??= this.open("check", this.root, at, { "errand.check.mode": event.type.split(".")[0] });
    if (this.check && ["reuse.missed", "reuse.passed", "rows.checked"].includes(event.type))
      [this.check.end, this.check] = [at, undefined];
    if (!("agent" in event)) return;

    const agent = agentOf(run, event.agent);
    // With `rows` the root agent only holds the run's money.
    const holdsMoney = run.plan.rows !== undefined && agent.id === ROOT_AGENT;
    const begins = event.type !== "agent.created" && agent.phase !== "finished" && !run.ended;
    if (!this.agents.has(agent) && begins && !holdsMoney) {
      const above = agent.parent && this.agents.get(agent.parent);
      if (event.type === "agent.briefed") above?.park(event.key);
      this.agents.set(agent, new AgentSpans(agent, above?.span ?? this.root, at, this.open, this.withContent));
    }
    this.agents.get(agent)?.add(event, at);
    if (!ENDS_AGENT.includes(event.type)) return;
    this.agents.get(agent)?.end(at);
    this.agents.delete(agent);
  }

  finish(parent: string | undefined): Span[] {
    const { root, run } = this;
    const ending = run.ended?.ending;
    const reason = ending && "reason" in ending ? ending.reason : undefined;
    Object.assign(root.attributes, {
      "errand.status": ending?.status,
      "errand.reason": reason,
      "errand.usd": toUsd(this.nanos),
    });
    root.parent = parent;
    if (ending && FAILURES.includes(ending.status)) root.error = ending.status;
    for (const span of this.spans) span.end ??= run.updatedAt;
    return this.spans;
  }

  private readonly open = (
    name: string,
    parent: Span | undefined,
    at: number,
    attributes: Span["attributes"],
  ): Span => {
    const id = this.idOf(this.spans.length);
    const span = {
      id,
      parent: parent?.id,
      name,
      start: at,
      end: undefined,
      attributes: { ...attributes, "errand.run": this.run.id },
    };
    this.spans.push(span);
    return span;
  };
}
