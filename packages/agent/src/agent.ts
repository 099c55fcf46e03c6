import { askGuard, Blobs, type Bus } from "@errand/bus";
import type { Answer, Assignment, Command, Holding, Note, Rules, ToolResult, Transcript } from "@errand/protocol";
import type { Sandbox } from "@errand/sandbox";
import { Caller } from "./caller.ts";
import { readTranscript } from "./transcripts.ts";
import { Workspace } from "./workspace.ts";

/** The agent is no longer this process's to run. It unwinds the loop from wherever that is learnt. */
export class Halted extends Error {}

export interface World {
  bus: Bus;
  sandbox: Sandbox;
  /** Where the providers' keys are. */
  env: NodeJS.ProcessEnv;
  /** The claim was revoked: drop whatever is under way. */
  revoked: AbortSignal;
  /** The process is leaving: hand the agent back before its next call. */
  draining: AbortSignal;
}

type HolderCommand = "reserve" | "delegate" | "judge" | "reach" | "remember" | "leave";

/** An agent while this process holds it. Nothing here outlives the claim: the journal has it all. */
export class Agent {
  readonly run: string;
  readonly id: string;
  readonly world: World;
  readonly assignment: Assignment;
  readonly workspace: Workspace;
  readonly transcript: Transcript;
  readonly caller: Caller;
  /** The latest that this holder has heard of. */
  rules: Rules;
  /** The transcript's newest entries, which travel with the next command. */
  private unsent: Note[] = [];

  private constructor(world: World, run: string, id: string, assignment: Assignment, transcript: Transcript) {
    this.transcript = transcript;
    this.rules = assignment.rules;
    this.world = world;
    this.run = run;
    this.id = id;
    this.assignment = assignment;
    this.workspace = new Workspace(new Blobs(world.bus, run), assignment.workspace, assignment.written);
    this.caller = new Caller(this);
  }

  static async restore(world: World, run: string, id: string, assignment: Assignment): Promise<Agent> {
    return new Agent(world, run, id, assignment, await readTranscript(world.bus, run, id, assignment.sheets));
  }

  get isWorker(): boolean {
    return this.assignment.tools.includes("report");
  }

  get remembers(): boolean {
    return this.assignment.plan.memory !== undefined && !this.isWorker;
  }

  get stepsLeft(): number {
    return Math.max(0, this.assignment.steps - this.transcript.steps);
  }

  note(note: Note): void {
    this.transcript.add(note);
    this.unsent.push(note);
  }

  tell(text: string): void {
    this.note({ type: "agent.told", text });
  }

  /** Answers the first open call. */
  answer(result: ToolResult, ms = 0): void {
    this.note({ type: "tool.answered", result, changes: this.workspace.takeChanges(), ms });
  }

  async ask<Name extends HolderCommand>(
    name: Name,
    command: Omit<Command<Name>, keyof Holding>,
  ): Promise<Exclude<Answer<Name>, "halt">> {
    // Only a reservation can carry a reply that is not recorded yet.
    if (name !== "reserve") await this.caller.flush();
    const notes = this.unsent;
    const holding: Holding = {
      agent: this.id,
      epoch: this.assignment.epoch,
      from: this.transcript.entries - notes.length,
      notes,
    };
    const answer = await askGuard(this.world.bus, this.run, name, { ...holding, ...command } as Command<Name>);
    if (answer === "halt") throw new Halted();
    this.unsent = [];
    return answer as Exclude<Answer<Name>, "halt">;
  }

  leave(exit: Command<"leave">["exit"]): Promise<never> {
    return this.ask("leave", { exit });
  }
}
