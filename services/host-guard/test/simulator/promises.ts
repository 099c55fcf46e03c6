import { isDeepStrictEqual } from "node:util";
import { committed, inboxOf, isWaiting, lineage } from "@errand/protocol";
import { expect } from "vitest";
import { judgesOf } from "../../src/core/review.ts";
import { sum } from "./world.ts";

const must = (holds, what) => holds || expect.unreachable(what);

/** What must hold after every move. */
export function checkPromises(world) {
  const { plan } = world.run;
  checkCore(world);
  if (plan.tools) checkApprovals(world);
  if (plan.batch) checkSharedBudget(world);
  if (plan.strategy === "cascade") checkCascade(world);
  if (plan.strategy === "recursive") checkMessages(world);
  if (plan.reuse) checkReuse(world);
  if (plan.output.checks.length > 0) checkReviews(world);
}

function checkCore({ run, requests, saved }) {
  const root = run.agents.get("parent");

  must(committed(root.family) <= run.limits.nanos, "the bill passed the limit");
  must(sum(requests) <= run.limits.nanos, "the provider charged more than the limit");
  must(!run.ended || root.family.reserved === 0, "a run that has ended still reserves");

  for (const agent of run.agents.values()) {
    const own = requests.filter((request) => request.agent === agent.id);
    const confirmed = own.filter(({ reported }) => reported && reported !== "unknown");
    must(agent.own.spent === sum(confirmed), "an agent's bill is not what the provider reported");
    must(committed(agent.own) >= sum(own), "a request is missing from an agent's bill");
    const family = agent.children.reduce((total, child) => total + committed(child.family), committed(agent.own));
    must(committed(agent.family) === family, "a family's bill is not the sum of its members'");

    const { parent } = agent;
    if (!parent || agent.role === "judge") continue;
    must(
      agent.tools.every(
        (tool) =>
          tool === "report" || ((tool !== "submit" || agent.role === "first-tier") && parent.tools.includes(tool)),
      ),
      "a tool was gained",
    );
    must(
      agent.given.every((path) => parent.workspace.has(path)),
      "a file was gained",
    );
    must(!agent.written.has("made.txt") || agent.tools.includes("write_file"), "a file was written with no grant");
    must(
      lineage(agent).length - 1 <= run.limits.depth &&
        run.agents.size - run.llmCalls - run.keptWorkers - judgesOf(run).length <= run.limits.agents,
      "there are too many agents",
    );
    must(agent.phase === "finished" || parent.phase !== "finished", "a worker outlived its parent");
  }

  const canMove = ({ phase, candidates }) => phase === "queued" || phase === "leased" || candidates.size > 0;
  const awaitsScript = run.reuse.phase !== "over";
  const awaitsTool = run.external.open.values().some(({ asking }) => !asking);
  must(
    run.ended || awaitsScript || awaitsTool || [...run.agents.values()].some(canMove),
    "a running run has nothing that can move",
  );
  must(
    run.ended || awaitsScript || [...run.agents.values()].every((agent) => agent.phase !== "idle" || isWaiting(agent)),
    "an agent was forgotten",
  );
  must(saved.size <= 1, "two outputs were saved");
  must(run.ended?.ending.status !== "accepted" || saved.has(run.ended.ending.file.hash), "accepted unsaved");
}

function checkMessages({ run, messages, deliveries }) {
  const agents = [...run.agents.values()];
  const unread = agents.flatMap((agent) => agent.unread.map(({ text }) => text));
  const held = [...unread, ...deliveries.flatMap(({ text }) => text.match(/<\d+>/g))];
  must(new Set(held).size === held.length, "a message was doubled");
  must(new Set(held).isSupersetOf(messages), "a message was lost");
  for (const agent of agents) {
    const senders = [agent.parent?.id ?? "me", ...agent.children.map(({ id }) => id)];
    must(
      agent.unread.every(({ from }) => senders.includes(from)),
      "a message passed between strangers",
    );
    must(
      agent.role !== "llm" || (`${agent.tools}` === "report" && agent.workspace.size === 0),
      "an llm() call has a tool or a file",
    );
    must(!agent.wait || !agent.lease, "a waiting agent holds a slot");
  }
}

function checkApprovals({ run, calls }) {
  for (const [{ request }, call] of calls) {
    const items = [...call.items.values()];
    must(
      items.every(({ verbs }) => verbs.length <= 1),
      "an item took two responses",
    );
    if (call.made.length === 0) continue;
    const isApproved = items.some(({ kind, verbs }) => kind === "approval" && verbs[0] === "approve");
    must(isApproved || call.needsApproval === false, "a call was made without its approval");
    must(
      call.made.every((made) => isDeepStrictEqual(made, call.arguments)),
      "a call was made with other arguments than were reviewed",
    );
    must(call.made.length === 1 || request.tool === "lookup", "an effect happened twice");
  }
  must(run.ended?.ending.status !== "waiting" || inboxOf(run).length > 0, "a run waits, and nobody is asked");
}

function checkSharedBudget({ run, requests, ledger, othersSpent }) {
  const holds = Object.values(ledger.holds);
  const { spent, unconfirmed, reserved } = run.agents.get("parent").family;
  must(ledger.spent + sum(holds) <= run.batch.nanos, "the ledger passed the batch's budget");
  must(sum(requests) + othersSpent <= run.batch.nanos, "the provider charged more than the batch's budget");
  must(
    sum(holds.filter((hold) => hold.run === run.id)) === reserved,
    "the ledger's reservations are not the journal's",
  );
  must(ledger.spent >= othersSpent + spent + unconfirmed, "a cost is missing from the ledger");
  // A cost that was unconfirmed stays in the ledger at its reservation, even once it is known.
  const hasLateCosts = requests.some(({ wasLate }) => wasLate);
  must(hasLateCosts || ledger.spent === othersSpent + spent + unconfirmed, "a cost is in the ledger twice");
}

function checkCascade({ run }) {
  const [root, cheap] = [run.agents.get("parent"), run.agents.get("w1")];
  // When the store refuses a saved script's output, the parent takes over at once.
  if (cheap?.role !== "first-tier") return;
  const { nanos, repairs } = run.plan.limits;
  must(committed(cheap.family) <= nanos / 2, "the cheap model spent more than its share");
  must(cheap.children.length === 0, "the cheap model delegated");
  must(cheap.phase === "finished" || root.epoch === 0, "the strong model worked before the cheap one had ended");
  if (root.epoch === 0)
    must(run.failedSubmits <= Math.floor(repairs / 2), "the cheap model used the strong one's repairs");
}

function checkReuse({ run, requests }) {
  const isEmployed = run.agents.values().some(({ phase, epoch }) => phase === "queued" || epoch > 0);
  must(run.reuse.phase === "over" || !isEmployed, "a model was set to work while a script might still serve");
  const isJudges = ({ agent }) => run.agents.get(agent).role === "judge";
  must(!run.ended?.ending.reused || requests.every(isJudges), "a reused run paid a model for its output");
}

function checkReviews({ run, saved, reviewsPassed }) {
  const passed = reviewsPassed.join();
  must("rubric,person".startsWith(passed), "a review was repeated, or out of its order");
  must((saved.size === 0 && !run.committing) || passed === "rubric,person", "an output was saved without its reviews");
  const isAsked = inboxOf(run).some(({ kind }) => kind === "review");
  must(!isAsked || passed === "rubric", "a person was asked before the judge had passed the output");
  const judges = judgesOf(run);
  const atWork = judges.filter(({ phase }) => phase !== "finished");
  must(atWork.length <= (passed ? 0 : 1), "a second judge was paid for one output");
  must(
    judges.every(({ outcome }) => !outcome?.byHost),
    "a judge that failed did not stop the run",
  );
  must(
    judges.every(({ workspace, written }) => workspace.size === run.plan.inputs.length + 1 && written.size === 0),
    "a judge has more than the inputs and the output",
  );
}
