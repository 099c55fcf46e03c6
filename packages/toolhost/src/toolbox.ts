import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { clip, count, digest, messageOf, nearest, UsageError, type UserTool } from "@errand/protocol";
import type { Logger } from "pino";
import { Children } from "./children.ts";
import {
  DESCRIPTION_LENGTH_MAX,
  PROBLEM_LENGTH_MAX,
  RESULT_LENGTH_MAX,
  SOURCE_IDLE_MS,
  SOURCES_KEPT_MAX,
} from "./limits.ts";
import { ModuleTools } from "./module-tools.ts";
import { named } from "./names.ts";
import { parametersOf, unmerged } from "./parameters.ts";
import { Secrets } from "./secrets.ts";
import {
  type CallContext,
  CLOSING,
  deadlineOf,
  type Review,
  type ReviewContext,
  type Source,
  type ToolConfig,
  type ToolOutcome,
  type ToolOutput,
} from "./source.ts";

interface CachedSource {
  source: Source;
  users: number;
  idle?: NodeJS.Timeout;
}

/** The user's tools, from modules and MCP servers. Secrets are hidden in everything that the toolbox returns. */
export class Toolbox {
  readonly #log: Pick<Logger, "info">;
  readonly #children = new Children();
  /**
   * The open sources, keyed by all their settings, so that an edited config gives a new source. The longest unused
   * comes first.
   */
  readonly #kept = new Map<string, CachedSource>();
  #closed = false;

  constructor(log: Pick<Logger, "info">) {
    this.#log = log;
  }

  /** The tools that a run pins when it starts. `taken` are the names of the run's other tools. Throws a `UsageError`. */
  async list(
    config: ToolConfig,
    sources: string[],
    taken: string[],
  ): Promise<{ tools: UserTool[]; warnings: string[]; variables: string[] }> {
    const secrets = new Secrets(config);
    const listing = [...new Set(sources)].sort().map(async (source) => {
      const about = (text: string): string => sentence(`The tools of "${source}": ${text}`, secrets);
      const {
        offers,
        warnings,
        variables = [],
      } = await this.#use(config, source, secrets, (tools) => tools.list()).catch((error) => {
        throw new UsageError(about(messageOf(error)), { at: ["tools", source] });
      });
      const tools = offers.map(({ name, description, schema, idempotent }) => ({
        description: clip(secrets.hide(description), DESCRIPTION_LENGTH_MAX),
        parameters: secrets.hideWithin(parametersOf(schema) ?? {}),
        ...secrets.hideWithin({ schema: unmerged(schema) }),
        source,
        original: name,
        idempotent,
      }));
      return { tools, warnings: warnings.map(about), variables };
    });
    const lists = await Promise.all(listing);
    const tools = lists.flatMap((list) => list.tools);
    const variables = [...new Set(lists.flatMap((list) => list.variables))].filter((name) => config.env[name]);
    return { tools: named(tools, taken), warnings: lists.flatMap((list) => list.warnings), variables };
  }

  /** Checks a call, and finds whether it needs approval. It has no effect, and never rejects. */
  async review(config: ToolConfig, tool: UserTool, args: unknown, context: ReviewContext): Promise<Review> {
    const secrets = new Secrets(config);
    try {
      const review = await this.#use(config, tool.source, secrets, (tools) =>
        tools.review(tool.original, args, context),
      );
      // A default may be a secret. If so, the defaults are left out here, and filled in again for the call.
      const isPlain = isDeepStrictEqual(secrets.hideWithin(review.arguments), review.arguments);
      return isPlain ? review : { ...review, arguments: args };
    } catch (error) {
      return { problem: refusal(tool, error, secrets) };
    }
  }

  /** Never rejects, and never sends a call twice. */
  async call(config: ToolConfig, tool: UserTool, args: unknown, context: CallContext): Promise<ToolOutcome> {
    const secrets = new Secrets(config);
    const outcome = await this.#use(config, tool.source, secrets, (tools) =>
      tools.call(tool.original, args, context),
    ).catch((error): ToolOutcome => ({ result: { text: refusal(tool, error, secrets), isError: true } }));
    if ("halfDone" in outcome) return { halfDone: sentence(`${tool.name} was cut off: ${outcome.halfDone}`, secrets) };
    return { result: withoutSecrets(outcome.result, secrets) };
  }

  /** Calls in flight end half-done. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.#children.close(), ...Array.from(this.#kept.keys(), (key) => this.#drop(key))]);
  }

  async #use<Result>(
    config: ToolConfig,
    name: string,
    secrets: Secrets,
    action: (source: Source) => Promise<Result>,
  ): Promise<Result> {
    const { identity, create } = await this.#recipe(config, name, secrets);
    if (this.#closed) throw new Error(CLOSING);
    const key = digest(JSON.stringify([name, config.sources[name], identity]));
    const kept = this.#kept.get(key) ?? { source: create(), users: 0 };
    this.#kept.delete(key);
    const spare = this.#kept.size >= SOURCES_KEPT_MAX && this.#kept.entries().find(([, { users }]) => users === 0);
    if (spare) void this.#drop(spare[0]);
    this.#kept.set(key, kept);
    clearTimeout(kept.idle);
    kept.users++;
    try {
      return await action(kept.source);
    } finally {
      if (--kept.users === 0) kept.idle = setTimeout(() => this.#drop(key), SOURCE_IDLE_MS).unref();
    }
  }

  async #recipe(config: ToolConfig, name: string, secrets: Secrets): Promise<{ identity: unknown; create(): Source }> {
    const source = Object.hasOwn(config.sources, name) ? config.sources[name] : undefined;
    if (!source) {
      const guess = nearest(name, Object.keys(config.sources));
      throw new Error(`the config has no "${name}" under \`tools\`. ${guess ? `Did you mean "${guess}"?` : "Add it"}`);
    }
    const processLog = {
      secrets,
      log: (line: string): void => this.#log.info({ tools: name, line }, "a tool printed"),
    };
    if ("module" in source) {
      const { folder } = config;
      const setting = {
        file: resolve(folder, source.module),
        source: name,
        folder,
        env: { ...config.env },
        processLog,
      };
      const identity = [folder, Object.entries(config.env).sort()];
      return { identity, create: () => new ModuleTools(setting, deadlineOf(source), this.#children) };
    }
    const { addressOf, ServerTools } = await import("./mcp/server-tools.ts");
    const address = addressOf(source, config);
    return { identity: address, create: () => new ServerTools(source, address, processLog) };
  }

  async #drop(key: string): Promise<void> {
    const kept = this.#kept.get(key);
    this.#kept.delete(key);
    clearTimeout(kept?.idle);
    await kept?.source.close();
  }
}

const sentence = (text: string, secrets: Secrets): string =>
  clip(secrets.hide(/[.?]$|\n/.test(text) ? text : `${text}.`), PROBLEM_LENGTH_MAX);

const refusal = (tool: UserTool, error: unknown, secrets: Secrets): string =>
  sentence(`${tool.name} did not run: ${messageOf(error)}`, secrets);

/** A secret cannot be hidden in bytes without spoiling them, so an attachment that holds a secret is left out. */
function withoutSecrets({ attachments: all = [], ...output }: ToolOutput, secrets: Secrets): ToolOutput {
  const attachments = all.filter(({ base64 }) => !secrets.areIn(Buffer.from(base64, "base64").toString()));
  const text = bounded(output.text, secrets) || (output.isError ? "It failed." : "Done.");
  const withheld = attachments.length < all.length ? "\n[A file is left out, because it holds a secret.]" : "";
  return { ...output, text: text + withheld, ...(attachments.length > 0 && { attachments }) };
}

function bounded(text: string, secrets: Secrets): string {
  if (text.length <= RESULT_LENGTH_MAX) return secrets.hide(text);
  const start = secrets.hideInStart(text.slice(0, RESULT_LENGTH_MAX));
  return `${start}\n[The rest is lost: a result may have ${count(RESULT_LENGTH_MAX, "character")}.]`;
}
