import { type Bus, Journal } from "@errand/bus";
import { type Commit, foldCommit, type Run } from "@errand/protocol";

/** Reads a journal when it is asked to, and never the same message twice. */
export class JournalReader {
  private run: Run | undefined;
  private sequence = 0;
  private reading: Promise<void> | undefined;
  private readonly id: string;
  private readonly journal: Journal;
  private readonly onCommit: ((commit: Commit, run: Run) => void) | undefined;

  constructor(bus: Bus, id: string, onCommit?: (commit: Commit, run: Run) => void) {
    this.id = id;
    this.journal = new Journal(bus, id);
    this.onCommit = onCommit;
  }

  /** @returns the run as it is now, or undefined if there is none */
  async catchUp(): Promise<Run | undefined> {
    this.reading ??= this.read().finally(() => {
      this.reading = undefined;
    });
    await this.reading;
    return this.run;
  }

  private async read(): Promise<void> {
    const last = await this.journal.lastSequence();
    if (last === 0) [this.run, this.sequence] = [undefined, 0];
    if (last <= this.sequence) return;
    for await (const { commit, sequence } of this.journal.read(this.sequence)) {
      this.run = foldCommit(this.id, this.run, commit, sequence);
      this.sequence = sequence;
      this.onCommit?.(commit, this.run);
    }
  }
}
