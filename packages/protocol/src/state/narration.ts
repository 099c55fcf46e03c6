import type { Event } from "../stored/events.ts";
import { type Asking, itemId } from "../stored/external.ts";
import { modelName, type Reply } from "../stored/model.ts";
import { inputTokens, usd } from "../stored/money.ts";
import type { Grade, Verdict } from "../stored/output.ts";
import type { Purpose } from "../stored/rows.ts";
import { count } from "../text.ts";
import { describeRows } from "./rows-state.ts";
import type { Run } from "./state.ts";
import { describeMissingService } from "./summary.ts";

const RESPONDED = { approve: "approved", deny: "denied", answer: "answered" };

const WAIT_ENDINGS = {
  reports: "has the reports that it waited for",
  message: "woken by a message",
  deadlock: "woken, since every agent was waiting for another",
};

const PURPOSES: Record<Purpose, string> = {
  first: "asking",
  again: "asking again, each row alone",
  strong: "asking the strong model for the rows that failed or are unlike the others",
  sample: "auditing a random sample",
  distrusted: "giving the strong model the least trusted rows",
};

/** Describes an event in full. The first line can stand alone. */
export function describeEvent(event: Event): string {
  switch (event.type) {
    case "run.started":
      return `started ${event.plan.name}, with ${modelName(event.plan.lineup.parent)} and ${usd(event.plan.limits.nanos)}`;
    case "run.branched":
      return "the steps above were kept from an earlier run, and this run's own work starts here";
    case "call.kept":
      return "the call had been made in the earlier run";
    case "run.stopping":
      return `stopping once the calls in flight have finished: ${event.stop.detail}`;
    case "run.ended":
      return `${event.ending.status}${"detail" in event.ending ? `: ${event.ending.detail}` : ""}`;
    case "run.unstaffed":
      return event.posts.map(describeMissingService).join("\n") || "It no longer waits for a service to start.";
    case "run.resumed": {
      const models = Object.entries(event.models ?? {}).map(([role, model]) => `${modelName(model)} as ${role}, `);
      return `resumed, with ${models.join("")}${usd(event.limits.nanos)} and ${count(event.limits.steps, "step")}`;
    }
    case "run.reanchored":
      return `the rules are to be restated: ${event.rules ?? "there are none"}`;
    case "hold.voided":
      return "money that a lost host-guard had set aside is given back";
    case "reuse.queued":
      return "the saved scripts are tried";
    case "reuse.missed":
      return [
        event.tried.length > 0 ? "no saved script passes" : "there is no saved script to try",
        ...event.problems,
      ].join("\n");
    case "reuse.forgone":
      return "it is this run's turn to write a script";
    case "reuse.passed":
      return `the saved script ${event.script} passed`;
    case "reuse.refused":
      return ["the saved script's output was refused, so a model goes to work", ...event.problems].join("\n");
    case "rows.queued":
      return "the validator is to check the rows and plan the next round";
    case "rows.checked":
      return describeRows(event.summary);
    case "rows.asked": {
      const { purpose, chunks } = event.round;
      const rows = chunks.reduce((sum, { rows }) => sum + rows.length, 0);
      return `${PURPOSES[purpose]}: ${count(rows, "row")} in ${count(chunks.length, "request")}`;
    }
    case "rows.answered":
      return "problem" in event.result ? `gave no answer: ${event.result.problem}` : "answered its rows";
    case "script.judged":
      return event.problem ? `no script was kept. ${event.problem}` : "its script was kept for later runs";
    case "agent.advised":
      return `told: ${event.text}`;
    case "context.edited": {
      const { policy, cut, tokens, account } = event;
      const sizes = `from about ${count(tokens.before, "token")} to ${tokens.after.toLocaleString("en-US")}`;
      return [`the policy ${policy} ${cut ? "cut" : "added to"} its context, ${sizes}`, account]
        .filter(Boolean)
        .join("\n");
    }
    case "context.summarized":
      return event.problem ? `a summary was not used: ${event.problem}` : `summarised: ${event.text}`;
    case "memory.saved":
      return [`saved ${event.paths.join(", ") || "nothing"}`, ...event.conflicts].join("\n");
    case "agent.created":
      return `created${event.pool ? ` in the pool ${event.pool}` : ""}, with ${event.tools.join(", ")}`;
    case "agent.briefed":
      return `briefed${event.brief.background ? ", in the background" : ""}: ${event.brief.task}`;
    case "delegation.refused":
      return `could not delegate: ${event.refused}`;
    case "agent.queued":
      return "queued";
    case "agent.claimed":
      return `taken up by ${event.holder}, in epoch ${event.epoch}`;
    case "agent.released":
      return event.why === "lost" ? "its process was lost, and another takes over" : `released (${event.why})`;
    case "agent.reported":
      return [`reported ${event.report.status}: ${event.report.summary}`, ...event.report.facts].join("\n");
    case "agent.cancelled":
      return "cancelled";
    case "message.sent":
      return `has a message from ${event.message.from}: ${event.message.text}`;
    case "wait.started": {
      const { until, workers } = event.wait;
      return `${until === "stop" ? "stops" : "waits for"} ${workers.join(until === "any" ? " or " : ", ") || "a message"}`;
    }
    case "wait.ended":
      return WAIT_ENDINGS[event.cause];
    case "agent.prompted":
      return `system: ${event.system}`;
    case "agent.told":
      return `told: ${event.text}`;
    case "model.replied":
      return describeReply(event.reply);
    case "tool.answered":
      return `result: ${event.result.text}`;
    case "attempt.reserved": {
      const size = count(event.bytes, "byte") + (event.images ? ` with ${count(event.images.count, "image")}` : "");
      return `reserved ${usd(event.nanos)} for a request of ${size}${event.summary ? ", for a summary" : ""}`;
    }
    case "attempt.settled":
      if (!event.usage) return "not charged";
      return `charged ${usd(event.nanos)}: ${inputTokens(event.usage)} tokens in (${event.usage.cacheRead} cached), ${event.usage.output} out`;
    case "attempt.unconfirmed":
      return `the call's cost is not known, so ${usd(event.nanos)} stays on the bill`;
    case "model.failed":
      return `the call failed${event.retryAt ? " and is tried again" : ""}: ${event.failure.message}`;
    case "model.switched":
      return `${event.summary ? "its summaries go" : "goes"} on with ${event.to.name}${event.detail ? `, as ${event.from.name} ${event.detail}` : ""}`;
    case "recording.left":
      return `left the recording at step ${event.step}`;
    case "call.requested":
      if (event.request.kind === "review") return "its output needs a person's review";
      return event.request.kind === "question" ? "has a question" : `wants to call ${event.request.tool}`;
    case "call.reviewed":
      return `the arguments are sound: ${JSON.stringify(event.arguments)}`;
    case "call.started":
      return "the call started";
    case "call.lost":
      return `${event.detail}${event.again ? " It is made again, with the same key." : ""}`;
    case "call.finished":
      return event.result.isError ? "the call failed" : "the call finished";
    case "person.asked":
      return describeAsking(event.asking);
    case "person.responded":
      return `${event.response.by} ${RESPONDED[event.response.verb]}${event.response.text ? `: ${event.response.text}` : ""}`;
    case "candidate.queued":
      return `sent ${event.candidate.path} to the validator, to ${event.candidate.mode}`;
    case "candidate.examined":
      return "the validator took it up";
    case "candidate.committing":
      return "it passed, and is being saved";
    case "candidate.judged":
      return `${event.mode} ${describeVerdict(event.verdict)}`;
    case "review.started":
      return `its output goes to ${event.judge ?? "a person"} for review`;
    case "review.graded":
      return describeGrades(event.criteria);
  }
}

function describeReply({ text, calls }: Reply): string {
  const lines = [...(text ? [`said: ${text}`] : []), ...calls.map((call) => `called ${call.name} ${call.arguments}`)];
  return lines.join("\n") || "replied with nothing";
}

function describeVerdict(verdict: Verdict): string {
  if (verdict.kind === "failed") return `failed: ${verdict.problems.join("\n")}`;
  if (verdict.kind === "broken") return `could not be judged: ${verdict.message}`;
  return `passed${verdict.records === null ? "" : `, with ${count(verdict.records, "record")}`}`;
}

const describeGrades = (grades: Grade[]): string =>
  [
    `passed ${grades.filter(({ pass }) => pass).length} of ${count(grades.length, "criterion", "criteria")}`,
    ...grades.map(({ pass, reason }, index) => `${index + 1}. ${pass ? "Passed" : "Failed"}: ${reason}`),
  ].join("\n");

export function describeAsking({ kind, question, options, tool, arguments: args, output }: Asking): string {
  if (output) return `needs a review of ${output.file}: ${question}`;
  const call = tool && `${tool} ${JSON.stringify(args)}`;
  if (kind !== "question") return `${kind === "approval" ? "needs approval for" : "wants to call"} ${call}`;
  return [`asks: ${question}`, options && `(${options.join(" / ")})`, call && `The call was ${call}`]
    .filter(Boolean)
    .join(" ");
}

/** Why an item is not in its run's inbox, and which decision stands. */
export function describeClosedItem({ id, external, ended }: Run, item: number): string {
  const name = `The item ${itemId(id, item)}`;
  const response = external.responses.get(item);
  if (response) {
    const { by, verb, text, at } = response;
    const time = `${new Date(at).toISOString().slice(0, 19).replace("T", " ")} UTC`;
    return `${name} has had its response, which stands: ${by} ${RESPONDED[verb]} it at ${time}${text ? `, saying ${JSON.stringify(text)}` : ""}.`;
  }
  if (item < 1 || item > external.items) return `${name} does not exist.`;
  const why = ended?.ending.status === "cancelled" ? "its run was cancelled" : "its agent no longer waits for it";
  return `${name} is no longer asked, and had no response: ${why}.`;
}
