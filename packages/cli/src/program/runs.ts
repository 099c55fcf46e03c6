import type { App, Session } from "@errand/app";
import type { RunHandle } from "@errand/app/run";
import { BUDGET_USD_MAX, CONCURRENCY_MAX, ResultFormat, RunSummary, UsageError } from "@errand/protocol";
import { type Command, InvalidArgumentError, Option } from "commander";
import { type Add, FOLLOW_OPTIONS, OUT, RECORD, repeated, subject, TASK_OPTIONS, whole } from "./adding.ts";

const sources = (): Option => new Option("--sources", "list where each value of the output stands in the inputs");
const budget = (help: string): Option =>
  new Option("--budget <USD>", help).argParser((text) => {
    const usd = Number(text.replace(/^\$/, ""));
    if (/^\$?\d*\.?\d+$/.test(text) && usd <= BUDGET_USD_MAX) return usd;
    throw new InvalidArgumentError("Give US dollars, such as 5 or 0.25, up to a million.");
  });

const concurrency = (help: string): Option => whole("--concurrency <N>", help, 1, CONCURRENCY_MAX);

const MERGE = new Option("--merge <FILE>", "write the records of all a batch's accepted items there, as one table");

const MODEL_OPTIONS = [
  new Option("--parent-model <MODEL>", "a name from the config, or provider/model"),
  new Option("--worker-model <MODEL>", "likewise, for every pool"),
];

/** For a command that takes a group's id wherever it takes a run's. */
async function toRunOrGroup(
  c: Command,
  app: App,
  verb: "show" | "resume" | "cancel",
  onRun: (session: Session, run: RunHandle) => Promise<number>,
): Promise<number> {
  const { withSubject } = await import("../subject.ts");
  return withSubject(app, subject(c), onRun, async (session, group) =>
    (await import("../commands/group.ts"))[verb](session, group, c.optsWithGlobals()),
  );
}

function refuseBatchFlags(c: Command): void {
  const flag = ["merge", "budget", "concurrency"].find((name) => c.opts()[name] !== undefined);
  const fix = flag === "budget" ? " One run's limit is --set limits.usd=USD." : "";
  if (flag) throw new UsageError(`--${flag} is for a batch, which \`run --each\` starts.${fix}`);
}

const TEMPLATE = new Option("--template <JOB>", "copy this job's example, with a recording that needs no key").choices([
  "page",
  "invoices",
  "tickets",
  "brief",
  "code",
]);

/** The commands that start, follow and read runs. */
export function addRuns(add: Add): void {
  add(
    "demo",
    "extract the jobs from a 500 KB page: live with a key, else replayed",
    "demo",
    [OUT, RECORD],
    async (c, app) => (await import("../commands/run.ts")).demo(app, c.optsWithGlobals()),
  );
  add("init [DIR]", "write a small task to start from", "init books", [TEMPLATE], async (c) =>
    (await import("../commands/init.ts")).init(subject(c), c.optsWithGlobals()),
  );
  add(
    "check <TASK> [OUTPUT]",
    "check a task, and a file or patch against it; needs no model",
    "check books books.json",
    [...TASK_OPTIONS, sources()],
    async (c, app) => (await import("../commands/check.ts")).check(app, subject(c), c.args[1], c.optsWithGlobals()),
  );
  const runOptions = [
    ...TASK_OPTIONS,
    ...MODEL_OPTIONS,
    repeated("--label <KEY=VALUE>", "label the run"),
    new Option("--id <KEY>", "the same key gives the same run"),
    ...FOLLOW_OPTIONS,
    new Option("--replay <FILE>", "take the models' replies from a recording"),
    new Option("--step", "ask before each call, to run it, refuse it or type its result").conflicts("detach"),
    new Option("--each <NAME=GLOB>", "a batch: one run for each file, which it gets as the input NAME")
      .argParser((value, earlier: string[] = []) => [...earlier, value])
      .conflicts(["step", "record"]),
    budget("the most that a whole batch may spend"),
    concurrency("a batch's runs at once (default: 8)"),
    MERGE,
  ];
  add(
    "run <TASK>",
    "run a task or a pipeline, given as its task.yaml or its folder",
    "run books --set limits.usd=0.5 --out .\n  errand run books --each 'page.html=pages/*.html' --budget 5 --out results",
    runOptions,
    async (c, app) => {
      if (c.args.length > 1) {
        const fix = c.opts().each ? "Put the glob of --each in quotes, or the shell expands it." : "Give one task.";
        throw new UsageError(`There are too many arguments, from ${c.args[1]} on. ${fix}`);
      }
      if (c.opts().each) return (await import("../commands/group.ts")).runEach(app, subject(c), c.optsWithGlobals());
      if (!c.opts().merge && (await (await import("@errand/task")).isPipeline(app.resolve(subject(c)))))
        return (await import("../commands/group.ts")).runPipeline(app, subject(c), c.optsWithGlobals());
      refuseBatchFlags(c);
      return (await import("../commands/run.ts")).run(app, subject(c), c.optsWithGlobals());
    },
  ).allowExcessArguments();
  const compareOptions = [
    repeated("--vary <KEY=A,B>", "values for a key of the task, or for parent-model or worker-model"),
    whole("--repeat <N>", "attempts for each variant (default: 5, or as many as were recorded)", 1, 1000),
    whole("--step <N>", "take a run in place of the task, and fork it after this step for each attempt", 0, 1e9),
    budget("the most that the whole comparison may spend"),
    new Option("--out <DIR>", "write report.html, runs.csv, calls.csv and the charts there"),
    concurrency("attempts at once (default: 1)"),
    ...TASK_OPTIONS,
    ...MODEL_OPTIONS,
    repeated("--label <KEY=VALUE>", "label every run"),
    new Option("--id <KEY>", "the same key gives the same comparison"),
    new Option("--detach", "return at once, and leave it running"),
    new Option("--record <DIR>", "save the models' replies, in a folder for each variant"),
    new Option("--replay <DIR>", "take the models' replies from such a folder").conflicts("record"),
  ];
  add(
    "compare <TASK>",
    "run a task under several variants, and find what an accepted result costs under each",
    "compare books --vary strategy=solo,delegate --repeat 5 --budget 5 --out report",
    compareOptions,
    async (c, app) => (await import("../commands/group.ts")).compare(app, subject(c), c.optsWithGlobals()),
  );
  const resumeOptions = [
    repeated("--set <KEY=VALUE>", "change a limit, or context.policy"),
    ...MODEL_OPTIONS,
    ...FOLLOW_OPTIONS,
    budget("a batch's new budget, counting what it has spent"),
    concurrency("a batch's runs at once"),
    MERGE,
  ];
  add(
    "resume <RUN>",
    "go on with a stopped or rejected run or batch, or follow a running one",
    "resume 3f9c2a71b0de --set limits.usd=2",
    resumeOptions,
    (c, app) =>
      toRunOrGroup(c, app, "resume", async (session, run) => {
        refuseBatchFlags(c);
        return (await import("../commands/resume.ts")).resume(session, run, c.optsWithGlobals());
      }),
  );
  const branchOptions = [
    ...TASK_OPTIONS,
    ...MODEL_OPTIONS,
    repeated("--label <KEY=VALUE>", "label the new run"),
    new Option("--id <KEY>", "the same key gives the same run"),
    ...FOLLOW_OPTIONS,
    new Option("--replay <FILE>", "take the models' replies from a recording"),
  ];
  add(
    "continue <RUN> [TEXT]",
    "ask a finished run for more, as a new run; with no text, a conversation",
    'continue 3f9c2a71b0de "Leave out the internships."\n  errand continue 3f9c2a71b0de "Which pays best?" --set output=null',
    branchOptions,
    async (c, app) =>
      (await import("../commands/continue.ts")).continueRun(app, subject(c), c.args[1], c.optsWithGlobals()),
  );
  add(
    "fork <RUN> [TEXT]",
    "keep a run's first steps, and go on in another way, as a new run",
    "fork 3f9c2a71b0de --step 12 --parent-model cheap",
    [whole("--step <N>", "how many of the parent's steps to keep", 0, 1e9).makeOptionMandatory(), ...branchOptions],
    async (c, app) => (await import("../commands/branch.ts")).fork(app, subject(c), c.args[1], c.optsWithGlobals()),
  );
  add(
    "reanchor <RUN>",
    "read the rules file again, and restate it to every agent",
    "reanchor 3f9c2a71b0de",
    [],
    async (c, app) => (await import("../commands/reanchor.ts")).reanchor(app, subject(c), c.optsWithGlobals()),
  );
  add("cancel <RUN>", "end a run or a batch for good", "cancel 3f9c2a71b0de", [], (c, app) =>
    toRunOrGroup(c, app, "cancel", async (session, run) =>
      (await import("../commands/cancel.ts")).cancel(session, run, c.optsWithGlobals()),
    ),
  );
  const listOptions = [
    new Option("--status <STATUS...>", "only runs with one of these statuses").choices(RunSummary.shape.status.options),
    new Option("--task <NAME>", "only runs of this task"),
    repeated("--label <KEY=VALUE>", "only runs with this label"),
    new Option("--batch <BATCH>", "only this batch's runs"),
    whole("--limit <N>", "how many (default: 30, or all with --json)", 1, 1e9),
  ];
  add("runs", "list runs, newest first", "runs --status stopped --label customer=acme", listOptions, async (c, app) =>
    (await import("../commands/list.ts")).runs(app, c.optsWithGlobals()),
  );
  add("show <RUN>", "the status and bill of a run or a batch", "show 3f9c2a71b0de --json", [], (c, app) =>
    toRunOrGroup(c, app, "show", async (session, run) =>
      (await import("../commands/read.ts")).show(session, run, c.optsWithGlobals()),
    ),
  );
  const logOptions = [
    new Option("--agent <AGENT>", "one agent's events, in full"),
    whole("--step <N>", "one of its steps", 1, 1e9),
    new Option("--request", "exactly what the model was sent at that step"),
    new Option("--summary", "likewise, the request for a summary before it"),
  ];
  add("log <RUN>", "what happened in a run", "log 3f9c2a71b0de --agent w1 --step 2", logOptions, async (c, app) =>
    (await import("../commands/log.ts")).log(app, subject(c), c.optsWithGlobals()),
  );
  const resultOptions = [
    OUT,
    new Option("--diff", "print its changes to a folder as a patch, or a follow-up's difference from the last output"),
    sources().conflicts(["diff", "out"]),
    new Option("--format <FORMAT>", "convert its records").choices(ResultFormat.options).conflicts(["diff", "sources"]),
    new Option("--partial", "with `rows`: the rows that have a valid answer so far").conflicts([
      "diff",
      "sources",
      "format",
    ]),
    new Option("--disagreements", "with `audit`: the rows that the two models answered differently").conflicts([
      "diff",
      "sources",
      "format",
      "partial",
      "out",
    ]),
  ];
  add(
    "result <RUN>",
    "print a run's accepted output",
    "result 3f9c2a71b0de > books.json",
    resultOptions,
    async (c, app) => (await import("../commands/read.ts")).result(app, subject(c), c.optsWithGlobals()),
  );
  const whatifOptions = [
    repeated("--policy <NAME>", "a policy to price (default: the run's own, full, mask, summary and auto)"),
    repeated("--model <MODEL>", "a model to price every agent on: a name from the config, or provider/model"),
    new Option("--parent-model <MODEL>", "likewise, for the parent alone"),
    new Option("--worker-model <MODEL>", "likewise, for the workers"),
  ];
  add(
    "whatif <RUN>",
    "price a run, or a file of Chat Completions messages, under other policies and models",
    "whatif 3f9c2a71b0de --policy mask --model openai/gpt-5.6-luna",
    whatifOptions,
    async (c, app) => (await import("../commands/whatif.ts")).price(app, subject(c), c.optsWithGlobals()),
  );
}
