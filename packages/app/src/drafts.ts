import { type Bus, readDrafts } from "@errand/bus";
import { type Run, singleFlight, spokenText } from "@errand/protocol";

/** The text of the replies that a run's models are writing now. */
export class Drafts {
  private readonly bus: Bus;
  private readonly run: Run;
  private readonly refreshing = singleFlight<void>();
  private texts = new Map<string, string>();

  constructor(bus: Bus, run: Run) {
    this.bus = bus;
    this.run = run;
  }

  /** By agent. A draft goes as soon as its request has ended. */
  get current(): Map<string, string> {
    const drafts = this.inFlight().map(
      ({ agent, attempt }) => [agent, spokenText(this.texts.get(attempt) ?? "").trim()] as const,
    );
    return new Map(drafts.filter(([, text]) => text !== ""));
  }

  refresh(): Promise<void> {
    return this.refreshing(this.run.id, () => this.read());
  }

  private async read(): Promise<void> {
    const texts = new Map(this.inFlight().map(({ attempt }) => [attempt, this.texts.get(attempt) ?? ""]));
    const addresses = this.inFlight().map((call) => ({ ...call, offset: texts.get(call.attempt)?.length ?? 0 }));
    for (const [{ attempt }, addition] of await readDrafts(this.bus, this.run.id, addresses))
      texts.set(attempt, texts.get(attempt) + addition);
    this.texts = texts;
  }

  private inFlight(): { agent: string; owner: string; attempt: string }[] {
    return [...this.run.attempts].flatMap(([attempt, { agent, phase, summary }]) =>
      phase === "reserved" && !summary && agent.lease ? { agent: agent.id, owner: agent.lease.owner, attempt } : [],
    );
  }
}
