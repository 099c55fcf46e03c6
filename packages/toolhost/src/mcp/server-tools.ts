import { runInNewContext } from "node:vm";
import { type CommandSource, nearest, singleFlight, type UrlSource } from "@errand/protocol";
import { type Parsed, parseWith } from "../json-schema.ts";
import { isShape, parametersOf, type Shape } from "../parameters.ts";
import type { ProcessLog } from "../processes.ts";
import {
  type CallContext,
  CLOSING,
  type Clearance,
  type Deadline,
  deadlineOf,
  type Offer,
  type Source,
  type ToolOutcome,
} from "../source.ts";
import { type Address, editionOf } from "./address.ts";
import { Declined, type Era, Session } from "./session.ts";

export { addressOf } from "./address.ts";

/** The time limit for validating arguments. A server's `pattern` runs in the guard, on a model's text, and could hang. */
const VALIDATION_MS = 250;

type Entry = Offer & { schema: Shape; readOnly: boolean };

/** The tools of an MCP server, over as many connections as it takes. */
export class ServerTools implements Source {
  readonly #address: Address;
  readonly #approval: boolean | string[] | undefined;
  readonly #deadline: Deadline;
  readonly #processLog: ProcessLog;
  readonly #sessions = new Set<Session>();
  #current: Session | undefined;
  readonly #finding = singleFlight<Session>();
  #edition: string | undefined;
  /**
   * The era to try first. Some older servers exit or fall silent on anything but `initialize`, so "legacy" is the
   * default.
   */
  #era: Era = "legacy";
  #entries = new Map<string, Entry>();
  #closed = false;

  constructor(source: CommandSource | UrlSource, address: Address, processLog: ProcessLog) {
    this.#address = address;
    this.#approval = source.needsApproval;
    this.#deadline = deadlineOf(source);
    this.#processLog = processLog;
  }

  async list(): Promise<{ offers: Offer[]; warnings: string[] }> {
    if (this.#edition !== editionOf(this.#address)) this.#current?.retire();
    const listed = await (await this.#session()).list();
    const names = listed.map((entry) => (isShape(entry) && typeof entry.name === "string" ? entry.name : ""));
    // A misspelt name would let the real tool run without approval.
    const unknown = Array.isArray(this.#approval) && this.#approval.find((name) => !names.includes(name));
    if (unknown) {
      const guess = nearest(unknown, names);
      throw new Error(
        `needsApproval names "${unknown}", which its server lacks${guess ? `. Did you mean "${guess}"?` : ""}`,
      );
    }
    const entries = new Map<string, Entry>();
    const warnings: string[] = [];
    for (const [index, name] of names.entries()) {
      const entry = name ? entryOf(name, listed[index] as Shape) : "it has no name";
      if (typeof entry === "object" && !entries.has(name)) entries.set(name, entry);
      else
        warnings.push(`${name || "an entry"} is left out: ${typeof entry === "string" ? entry : "it is listed twice"}`);
    }
    if (listed.length === 0) warnings.push("its server lists no tools");
    this.#entries = entries;
    return { offers: [...entries.values()], warnings: warnings.sort() };
  }

  async review(name: string, args: unknown): Promise<Clearance> {
    const entry = await this.#entry(name);
    const parsed = parseBriefly(entry.schema, args);
    if ("problem" in parsed) throw new Error(parsed.problem);
    const rule = this.#approval ?? !entry.readOnly;
    return { arguments: parsed.value, needsApproval: Array.isArray(rule) ? rule.includes(name) : rule };
  }

  async call(name: string, args: unknown, context: CallContext): Promise<ToolOutcome> {
    const entry = await this.#entry(name);
    return (await this.#session()).call(entry, args, context);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(Array.from(this.#sessions, (session) => session.close()));
  }

  async #entry(name: string): Promise<Entry> {
    if (!this.#entries.has(name)) await this.list();
    const entry = this.#entries.get(name);
    if (!entry) throw new Error("its server no longer lists it");
    return entry;
  }

  /** Calls that come together share one ping, or one new connection. */
  #session(): Promise<Session> {
    return this.#finding("session", () => this.#find());
  }

  async #find(): Promise<Session> {
    if (this.#current && (await this.#current.isAlive())) return this.#current;
    this.#current?.retire();
    this.#current = undefined;
    this.#edition = editionOf(this.#address);
    const session = await this.#open(this.#era).catch((error: unknown) => {
      if (!(error instanceof Declined)) throw error;
      return this.#open(this.#era === "legacy" ? "modern" : "legacy").catch(() => Promise.reject(error));
    });
    this.#era = session.era;
    this.#current = session;
    return session;
  }

  async #open(era: Era): Promise<Session> {
    if (this.#closed) throw new Error(CLOSING);
    const session = new Session(this.#address, this.#deadline, this.#processLog, era);
    this.#sessions.add(session);
    void session.closed.then(() => this.#sessions.delete(session));
    await session.ready;
    return session;
  }
}

/** The tool, or why it cannot be offered. */
function entryOf(name: string, { title, description, inputSchema, annotations, execution }: Shape): Entry | string {
  const schema = inputSchema ?? {};
  if (!isShape(schema) || !parametersOf(schema)) return "its schema is not of an object";
  if (isShape(execution) && execution.taskSupport === "required") return "it runs only as an MCP task";
  const hints = isShape(annotations) ? annotations : {};
  const readOnly = hints.readOnlyHint === true;
  const words = [description, title].find((text) => typeof text === "string") ?? "";
  return { name, description: words, schema, readOnly, idempotent: readOnly || hints.idempotentHint === true };
}

/** Validates arguments within a time limit. Arguments that cannot be validated here are left to the server. */
function parseBriefly(schema: Shape, args: unknown): Parsed {
  if (!isShape(args)) return { problem: "the arguments must be an object" };
  try {
    return runInNewContext("parse()", { parse: () => parseWith(schema, args) }, { timeout: VALIDATION_MS });
  } catch {
    return { value: args };
  }
}
