import { readFileSync } from "node:fs";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { packageFile } from "./build.ts";
import { SERVICES } from "./services.ts";

const repeated = (flags: string, help: string): Option =>
  new Option(flags, `${help}; may be repeated`).argParser((value, earlier: string[] = []) => [...earlier, value]);

const whole = (flags: string, help: string, least: number, most: number): Option =>
  new Option(flags, help).argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  });

const TASK_OPTIONS = [
  repeated("--input <NAME=PATH>", "add or replace an input"),
  repeated("--set <KEY=VALUE>", "change a key of the task; null removes it"),
];
const OUT = new Option("--out <DIR>", "write the accepted output there");
const RECORD = new Option("--record <FILE>", "save the models' replies");
const FOLLOW_OPTIONS = [OUT, RECORD, new Option("--detach", "return at once, and leave it running")];

const MEMORY_COMMANDS = [
  ["list [NAME]", "the memories, or one's files", "list ana@example.com"],
  ["read <NAME> <PATH>", "print a file", "read ana@example.com notes.md"],
  ["write <NAME> <PATH> [FILE]", "replace a file with FILE, or with stdin", "write ana@example.com notes.md mine.md"],
  ["edit <NAME> <PATH>", "open a file in $EDITOR", "edit ana@example.com notes.md"],
  ["rm <NAME> [PATH]", "delete a file, or the whole memory", "rm ana@example.com"],
] as const;

/** Each command's code is loaded only when it is run, and gives the exit code. */
export function createProgram(): Command {
  const { version }: { version: string } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const program = new Command("errand")
    .description("Agent work by cheap models that you need not trust: a checked result and an exact bill.")
    .version(version)
    .option("--json", "print only JSON on stdout")
    .option("--config <FILE>", "the operator's config (default: ERRAND_CONFIG, or ./errand.yaml)")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride();

  function add(
    usage: string,
    help: string,
    example: string,
    options: Option[],
    act: (command: Command) => Promise<number>,
    under: Command = program,
  ): Command {
    const command = under
      .command(usage, { isDefault: usage.startsWith("list") })
      .description(help)
      .addHelpText("after", `\nExample:\n  errand ${example}`);
    for (const option of options) command.addOption(option);
    return command.action(async () => {
      process.exitCode = await act(command);
    });
  }
  const subject = ({ args }: Command): string => args[0] ?? ".";

  add("demo", "extract the jobs from a 500 KB page: live with a key, else replayed", "demo", [OUT, RECORD], async (c) =>
    (await import("./commands/run.ts")).demo(c.optsWithGlobals()),
  );
  add("init [DIR]", "write a small task to start from", "init books", [], async (c) =>
    (await import("./commands/init.ts")).init(subject(c), c.optsWithGlobals()),
  );
  add(
    "check <TASK> [OUTPUT]",
    "check a task, and a file or patch against it; needs no model",
    "check books books.json",
    TASK_OPTIONS,
    async (c) => (await import("./commands/check.ts")).check(subject(c), c.args[1], c.optsWithGlobals()),
  );
  const runOptions = [
    ...TASK_OPTIONS,
    new Option("--parent-model <MODEL>", "a name from the config, or provider/model"),
    new Option("--worker-model <MODEL>", "likewise, for every pool"),
    repeated("--label <KEY=VALUE>", "label the run"),
    new Option("--id <KEY>", "the same key gives the same run"),
    ...FOLLOW_OPTIONS,
    new Option("--replay <FILE>", "take the models' replies from a recording"),
  ];
  add(
    "run <TASK>",
    "run a task, given as its task.yaml or its folder",
    "run books --set limits.usd=0.5 --out .",
    runOptions,
    async (c) => (await import("./commands/run.ts")).run(subject(c), c.optsWithGlobals()),
  );
  const resumeOptions = [repeated("--set <KEY=VALUE>", "change a limit, or context.policy"), ...FOLLOW_OPTIONS];
  add(
    "resume <RUN>",
    "go on with a stopped or rejected run, or follow a running one",
    "resume 3f9c2a71b0de --set limits.usd=2",
    resumeOptions,
    async (c) => (await import("./commands/resume.ts")).resume(subject(c), c.optsWithGlobals()),
  );
  add(
    "reanchor <RUN>",
    "read the rules file again, and restate it to every agent",
    "reanchor 3f9c2a71b0de",
    [],
    async (c) => (await import("./commands/resume.ts")).reanchor(subject(c), c.optsWithGlobals()),
  );
  add("cancel <RUN>", "end a run for good", "cancel 3f9c2a71b0de", [], async (c) =>
    (await import("./commands/resume.ts")).cancel(subject(c), c.optsWithGlobals()),
  );
  add(
    "runs",
    "list runs, newest first",
    "runs --limit 5",
    [whole("--limit <N>", "how many (default: 30, or all with --json)", 1, 1e9)],
    async (c) => (await import("./commands/read.ts")).runs(c.optsWithGlobals()),
  );
  add("show <RUN>", "a run's status and its bill by agent", "show 3f9c2a71b0de --json", [], async (c) =>
    (await import("./commands/read.ts")).show(subject(c), c.optsWithGlobals()),
  );
  const logOptions = [
    new Option("--agent <AGENT>", "one agent's events, in full"),
    whole("--step <N>", "one of its steps", 1, 1e9),
    new Option("--request", "exactly what the model was sent at that step"),
    new Option("--summary", "likewise, the request for a summary before it"),
  ];
  add("log <RUN>", "what happened in a run", "log 3f9c2a71b0de --agent w1 --step 2", logOptions, async (c) =>
    (await import("./commands/log.ts")).log(subject(c), c.optsWithGlobals()),
  );
  const resultOptions = [OUT, new Option("--diff", "print its changes to a folder, as a patch for `git apply`")];
  add("result <RUN>", "print a run's accepted output", "result 3f9c2a71b0de > books.json", resultOptions, async (c) =>
    (await import("./commands/read.ts")).result(subject(c), c.optsWithGlobals()),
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
    async (c) => (await import("./commands/whatif.ts")).whatif(subject(c), c.optsWithGlobals()),
  );
  const memory = program.command("memory").description("list, read, edit and delete what runs remember");
  for (const [usage, help, example] of MEMORY_COMMANDS) {
    const verb = async (c: Command): Promise<number> =>
      (await import("./commands/memory.ts")).memory(c.name(), c.args, c.optsWithGlobals());
    add(usage, help, `memory ${example}`, [], verb, memory);
  }
  add(
    "up",
    "start the embedded stack, and keep it until `down`",
    "up --workers 3",
    [whole("--workers <N>", "worker processes a pool (default: 1)", 0, 256)],
    async (c) => (await import("./commands/stack.ts")).up(c.optsWithGlobals()),
  );
  add("down", "stop the embedded stack; its runs can be resumed", "down", [], async (c) =>
    (await import("./commands/stack.ts")).down(c.optsWithGlobals()),
  );
  add("ps", "list the services, with their metrics' addresses", "ps", [], async (c) =>
    (await import("./commands/stack.ts")).ps(c.optsWithGlobals()),
  );
  const serveOptions = [
    new Option("--pool <NAME>", "a worker's pool (default: the config's first)"),
    whole("--port <N>", "for metrics and health (default: a free one)", 0, 65_535),
    new Option("--host <ADDRESS>", "to listen on (default: 127.0.0.1)"),
  ];
  add(
    "serve",
    "run one service in the foreground",
    "serve worker --pool general --port 9464",
    serveOptions,
    async (c) => (await import("./commands/stack.ts")).serve(c.processedArgs[0], c.optsWithGlobals()),
  ).addArgument(new Argument("<SERVICE>", "which").choices(SERVICES));
  add(
    "credentials <DIR>",
    "make a NATS user for each service, for a bus of your own",
    "credentials secrets",
    [],
    async (c) => (await import("./commands/credentials.ts")).credentials(subject(c), c.optsWithGlobals()),
  );
  add("doctor", "check this machine and the config", "doctor", [], async (c) =>
    (await import("./commands/doctor.ts")).doctor(c.optsWithGlobals()),
  );
  return program;
}
