import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Appended, askGuard, Blobs, type Bus, BusError, Group, Journal } from "@errand/bus";
import {
  type Commit,
  type Config,
  count,
  type Event,
  type FileRef,
  foldCommit,
  GatewayConfig,
  type InboxItem,
  idOf,
  isWorkbook,
  plainText,
  type Response,
  type Run,
  RunId,
  type RunSummary,
  splitItemId,
  summarize,
  UsageError,
} from "@errand/protocol";
import { Drafts } from "./drafts.ts";

const COMMIT_POLL_MS = 50;

/** One run, as far as its journal has been read. */
export class RunHandle {
  readonly state: Run;
  private sequence: number;
  private readonly bus: Bus;
  private readonly journal: Journal;

  private constructor(bus: Bus, journal: Journal, state: Run, sequence: number) {
    this.bus = bus;
    this.journal = journal;
    this.state = state;
    this.sequence = sequence;
  }

  static async open(bus: Bus, id: string): Promise<RunHandle | undefined> {
    const journal = new Journal(bus, id);
    const { run, sequence } = await journal.load();
    return run && new RunHandle(bus, journal, run, sequence);
  }

  get id(): string {
    return this.state.id;
  }

  summary(): RunSummary {
    return summarize(this.state, Date.now());
  }

  /**
   * Follows the run until it is no longer running. `state` has each commit in it by the time that is reported.
   * @param staysOn whether to follow it further all the same, as someone who is about to respond does
   */
  async settled(onCommit?: (commit: Commit) => void, staysOn = (): boolean => false): Promise<void> {
    const last = await this.journal.lastSequence();
    const isSettled = (): boolean => this.state.ended !== undefined && this.sequence >= last && !staysOn();
    if (isSettled()) return;
    for await (const appended of this.journal.follow(this.sequence)) {
      this.take(appended, onCommit);
      if (isSettled()) return;
    }
    throw new BusError(`The connection to the bus was closed while following run ${this.id}.`);
  }

  /** Brings `state` up to date. */
  async refresh(onCommit?: (commit: Commit) => void): Promise<void> {
    for await (const appended of this.journal.read(this.sequence)) this.take(appended, onCommit);
  }

  private take({ commit, sequence }: Appended, onCommit: ((commit: Commit) => void) | undefined): void {
    if (sequence <= this.sequence) return;
    foldCommit(this.id, this.state, commit, sequence);
    this.sequence = sequence;
    onCommit?.(commit);
  }

  commits(): AsyncIterable<Appended> {
    return this.journal.read();
  }

  async *events(): AsyncGenerator<Event> {
    for await (const { commit } of this.commits()) yield* commit.events;
  }

  /** The accepted output, or the last word of a run that names none. */
  async output(): Promise<string | undefined> {
    const ending = this.state.ended?.ending;
    if (ending?.status === "accepted") return this.read(ending.file);
    return ending?.status === "unchecked" ? ending.answer : undefined;
  }

  /** The accepted file. `output` gives its text, which for a workbook is the records as JSON. */
  async outputBytes(): Promise<Buffer | undefined> {
    const ending = this.state.ended?.ending;
    return ending?.status === "accepted" ? this.blobs.bytes(ending.file) : undefined;
  }

  /** The accepted file, if it has no text. */
  async binaryOutput(): Promise<Buffer | undefined> {
    const bytes = isWorkbook(this.state.plan.output?.file ?? "") ? undefined : await this.outputBytes();
    return bytes && plainText(bytes) === undefined ? bytes : undefined;
  }

  get hasExecutableOutput(): boolean {
    const ending = this.state.ended?.ending;
    return ending?.status === "accepted" && ending.file.executable === true;
  }

  drafts(): Drafts {
    return new Drafts(this.bus, this.state);
  }

  get blobs(): Blobs {
    return new Blobs(this.bus, this.id);
  }

  read(file: FileRef): Promise<string> {
    return this.blobs.get(file);
  }

  /** Fills in the text of the output that an item asks a person to review. */
  async withOutput(item: InboxItem): Promise<InboxItem> {
    if (!item.output) return item;
    const { hash, size } = item.output;
    const text = plainText(await this.blobs.bytes({ hash, size })) ?? `[A binary file of ${count(size, "byte")}]`;
    return { ...item, output: { ...item.output, text } };
  }

  /** @param id of an item in this run's inbox */
  async respond(id: string, response: Response): Promise<void> {
    const item = splitItemId(id)?.item ?? 0;
    await askGuard(this.bus, this.id, "respond", { item, response, ticket: randomUUID() });
  }

  interrupt(detail: string): Promise<void> {
    return afterAnyCommit(() => askGuard(this.bus, this.id, "interrupt", { detail }));
  }

  cancel(): Promise<void> {
    return afterAnyCommit(() => askGuard(this.bus, this.id, "cancel", {}));
  }
}

/** Output that is being saved cannot be called back. If saving it fails, the command still takes effect. */
async function afterAnyCommit(ask: () => Promise<"done" | "committing">): Promise<void> {
  while ((await ask()) === "committing") await sleep(COMMIT_POLL_MS);
}

/**
 * Host code and private addresses are never taken from the bus: a guard reads those parts from a file of its own. It has
 * no use for the gateway's parts.
 */
export const forTheBus = ({ policies: _policies, tools: _tools, web: _web, ...config }: Config): Config =>
  Object.fromEntries(Object.entries(config).filter(([key]) => !(key in GatewayConfig.shape)));

export { idOf };

/** Finds a run by its id, or by the key that it was started with. */
export async function findRun(bus: Bus, idOrKey: string): Promise<RunHandle | undefined> {
  const byId = RunId.safeParse(idOrKey).success ? await RunHandle.open(bus, idOrKey) : undefined;
  return byId ?? RunHandle.open(bus, idOf(idOrKey));
}

export async function getRun(bus: Bus, idOrKey: string): Promise<RunHandle> {
  const run = await findRun(bus, idOrKey);
  if (run) return run;
  if (await Group.find(bus, idOrKey))
    throw new UsageError(
      `${idOrKey} is a batch, and not a run. Name one of its runs, or use getBatch() in the library.`,
    );
  throw new UsageError(`There is no run ${idOrKey}. \`errand runs\` lists them.`);
}
