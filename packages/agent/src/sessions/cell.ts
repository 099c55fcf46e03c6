import { type Assignment, type Delegation, digest, FileList, MEMORY_FOLDER } from "@errand/protocol";
import { type CodeCall, type Session, type Stretch, TIME_MS } from "@errand/sandbox";
import { z } from "zod";
import { Workspace } from "../workspace.ts";

const OUTPUT_CHARS_MAX = 8_000_000;
/** Python shows an object by its address, which differs in every process. */
const ADDRESS = / at 0x[0-9a-f]+/g;

/** What a cell needs of the agent whose lease it runs under. A cell can outlast a lease. */
interface Owner {
  workspace: Workspace;
  assignment: Assignment;
  remembers: boolean;
  runtime: { revoked: AbortSignal };
}

/** A call that is not sound is answered at once. */
export type Request = { delegation: Delegation } | { error: string };

/** The answers to the calls that a cell made together, and the files that their workers handed over. */
const Round = z.object({
  answers: z.array(z.object({ id: z.string(), value: z.unknown().optional(), error: z.string().optional() })),
  files: FileList,
});
export type Round = z.infer<typeof Round>;

/** `trace` is a hash of all that the cell was seen to do. */
export const CellRecord = z.object({
  version: z.literal(1),
  code: z.string(),
  rounds: z.array(Round),
  trace: z.string(),
});
export type CellRecord = z.infer<typeof CellRecord>;

/** One execution of a cell. Its files are its own until it ends, so that it starts with the same files if it is run again. */
export class Cell {
  readonly workspace: Workspace;
  readonly record: CellRecord;
  output = "";
  /** How the latest stretch ended. With no `calls`, the cell is over. */
  last: Omit<Stretch, "changes" | "output"> = { calls: [] };
  /** The ids of the latest calls, and what the guard is asked for them. */
  ids: string[] = [];
  requests: Request[] | undefined;
  /** How often the cell has made each distinct call. */
  readonly #made = new Map<string, number>();
  /** How many calls the guard has answered. */
  delegated = 0;
  /** Tells this execution from that of any other call, code or files. */
  readonly id: string;
  readonly #interpreter: Session;

  constructor({ workspace }: Owner, interpreter: Session, id: string, code: string, files: FileList) {
    this.id = id;
    this.#interpreter = interpreter;
    this.workspace = new Workspace(workspace.blobs, files, [], workspace.mounts);
    this.record = { version: 1, code, rounds: [], trace: "" };
  }

  /** Starts the cell, or gives it the answers to its calls. */
  async advance(agent: Owner, round?: Round): Promise<void> {
    const { workspace, record } = this;
    if (round) record.rounds.push(round);
    workspace.change(round?.files ?? []);
    const folders = agent.remembers ? [MEMORY_FOLDER.slice(0, -1)] : [];
    try {
      const { changes, output, ...last } = await this.#interpreter.advance(
        { ...(round ? { answers: round.answers } : { code: record.code }), folders },
        { files: workspace.files, timeMs: agent.assignment.plan.sandboxMs ?? TIME_MS, signal: agent.runtime.revoked },
      );
      await workspace.write(changes);
      this.output += output.slice(0, OUTPUT_CHARS_MAX - this.output.length);
      this.last = last;
      this.ids = last.calls.map((call) => this.#idOf(call));
      this.requests = undefined;
    } catch (error) {
      this.#interpreter.close();
      throw error;
    }
  }

  /** A call is known by what it asks and not by its turn, so no answer can reach the wrong call. */
  #idOf(call: CodeCall): string {
    const hash = digest(JSON.stringify(call)).slice(0, 16);
    const times = (this.#made.get(hash) ?? 0) + 1;
    this.#made.set(hash, times);
    return `${hash}:${times}`;
  }

  /** Leaves out the order of the lines, which threads can change. */
  get trace(): string {
    const files = [...new Map(this.workspace.changes)].map(([path, ref]) => `${path} ${ref?.hash}`);
    return digest(
      JSON.stringify([this.output.split("\n").sort(), this.last.error, files.sort()]).replaceAll(ADDRESS, ""),
    );
  }
}
