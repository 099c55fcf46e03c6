import { parseExactly, singleFlight } from "@errand/protocol";
import { bundleModule } from "./bundle.ts";
import type { Child, Program } from "./child.ts";
import type { Children } from "./children.ts";
import { ANSWER_MS, START_MS } from "./limits.ts";
import { parametersOf } from "./parameters.ts";
import {
  CANCELLED,
  type CallContext,
  type Clearance,
  type Deadline,
  overdue,
  type ReviewContext,
  type Source,
  type ToolOutcome,
} from "./source.ts";

/** Finds the environment variables that a module reads, except the variables that differ from one shell to the next. */
const LOOKUP = /\benv(?:\.|\[")(?!(?:_|PATH|PWD|OLDPWD|SHLVL|TERM|TZ|LANG)\b)(\w+)/g;

/** The tools that a user's module exports. */
export class ModuleTools implements Source {
  readonly #setting: Omit<Program, "code">;
  readonly #deadline: Deadline;
  readonly #children: Children;
  /** The last version that loaded, so that a broken edit stops no run in progress. */
  #program: Program | undefined;
  readonly #reading = singleFlight<Program>();

  constructor(setting: Omit<Program, "code">, deadline: Deadline, children: Children) {
    this.#setting = setting;
    this.#deadline = deadline;
    this.#children = children;
  }

  async list(): ReturnType<Source["list"]> {
    const program = await this.#read();
    const variables = Array.from(program.code.matchAll(LOOKUP), ([, name = ""]) => name);
    return { offers: await this.#children.offers(program), warnings: [], variables };
  }

  review(name: string, args: unknown, context: ReviewContext): Promise<Clearance> {
    return this.#prepared(name, args, undefined, async (child, filled) => {
      const calls = context.calls.map((earlier) => JSON.stringify(earlier));
      const reply = await child.ask("approve", { ...context, calls }, { ms: Math.min(ANSWER_MS, this.#deadline.ms) });
      if ("value" in reply) return { arguments: filled, needsApproval: reply.value };
      const { secrets, log } = this.#setting.processLog;
      log(secrets.hide(`needsApproval of ${name} failed: ${"error" in reply ? reply.error : reply.cutOff}`));
      return { arguments: filled, needsApproval: true };
    });
  }

  call(name: string, args: unknown, { signal, ...context }: CallContext): Promise<ToolOutcome> {
    return this.#prepared(name, args, signal, async (child) => {
      if (signal.aborted) throw new Error(CANCELLED);
      const reply = await child.ask("execute", context, {
        ms: this.#deadline.ms,
        late: overdue(this.#deadline),
        signal,
      });
      if ("cutOff" in reply) return { halfDone: reply.cutOff };
      return { result: "value" in reply ? reply.value : { text: reply.error, isError: true } };
    });
  }

  /** There is nothing to close, since a module's processes end when they have been idle. */
  async close(): Promise<void> {}

  /** Preparing has no effect, so a process that broke while it was idle is found out here, and replaced. */
  async #prepared<Result>(
    name: string,
    args: unknown,
    signal: AbortSignal | undefined,
    action: (child: Child, filled: unknown) => Promise<Result>,
  ): Promise<Result> {
    const program = this.#program ?? (await this.#read());
    for (let isLastTry = false; ; isLastTry = true) {
      const child = await this.#children.take(program, Math.max(this.#deadline.ms, START_MS), signal);
      try {
        const reply = await child.ask("prepare", { name, json: JSON.stringify(args) }, { ms: ANSWER_MS, signal });
        if ("value" in reply) {
          if ("problem" in reply.value) throw new Error(reply.value.problem);
          return await action(child, parseExactly(reply.value.json));
        }
        if (isLastTry) throw new Error("error" in reply ? reply.error : reply.cutOff);
      } finally {
        this.#children.release(child);
      }
    }
  }

  /** Runs that start together share one load of the module. */
  #read(): Promise<Program> {
    return this.#reading(this.#setting.file, () => this.#load());
  }

  async #load(): Promise<Program> {
    const code = await bundleModule(this.#setting.file, { portable: false });
    if (code === this.#program?.code) return this.#program;
    const program = { ...this.#setting, code };
    const odd = (await this.#children.offers(program)).find(({ schema }) => !parametersOf(schema));
    if (odd)
      throw new Error(`the \`inputSchema\` of ${odd.name} is not of an object. Wrap it, as in z.object({ value })`);
    this.#program = program;
    return program;
  }
}
