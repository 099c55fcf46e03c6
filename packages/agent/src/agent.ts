import { askGuard, Blobs, type Bus, storedMounts } from "@errand/bus";
import {
  type Answer,
  type Assignment,
  type Command,
  type Note,
  ownsGoal,
  type Rules,
  roleIn,
  type SessionChange,
  type ToolResult,
  type Transcript,
  type UnderLease,
} from "@errand/protocol";
import type { Sandbox } from "@errand/sandbox";
import { Halted } from "./errors.ts";
import { Recorder } from "./recorder.ts";
import type { Sessions } from "./sessions/store.ts";
import { Workspace } from "./workspace.ts";

export interface Runtime {
  bus: Bus;
  sandbox: Sandbox;
  sessions: Sessions;
  /** Where the providers' keys are. */
  env: NodeJS.ProcessEnv;
  /** Reads the text of each reply that this process is receiving, by run and attempt. */
  drafts: Map<string, () => string>;
  /** Aborts when the lease is revoked. Whatever is under way is then dropped. */
  revoked: AbortSignal;
  /** Aborts when the process is shutting down. The agent is then handed back before its next call. */
  draining: AbortSignal;
}

type LeasedCommand = "reserve" | "delegate" | "wait" | "message" | "judge" | "reach" | "remember" | "leave";

/** An agent while this process has its lease. Nothing here outlives the lease, since the journal has it all. */
export class Agent {
  readonly run: string;
  readonly id: string;
  readonly runtime: Runtime;
  readonly assignment: Assignment;
  readonly workspace: Workspace;
  readonly transcript: Transcript;
  readonly recorder: Recorder;
  /** The latest rules that the guard has sent. */
  rules: Rules;
  /** What the running call has done to a code session. It is journalled with the call's result. */
  sessionChange: SessionChange | undefined;
  /** The transcript's newest entries, which travel with the next command. */
  private unsent: Note[] = [];

  constructor(runtime: Runtime, run: string, id: string, assignment: Assignment, transcript: Transcript) {
    this.transcript = transcript;
    this.rules = assignment.rules;
    this.runtime = runtime;
    this.run = run;
    this.id = id;
    this.assignment = assignment;
    this.workspace = new Workspace(
      new Blobs(runtime.bus, run),
      assignment.workspace,
      assignment.written,
      storedMounts(runtime.bus, assignment.plan.mounts),
    );
    this.recorder = new Recorder(runtime.bus, run, id, assignment);
  }

  get isWorker(): boolean {
    return roleIn(this.assignment) === "worker";
  }

  get remembers(): boolean {
    return this.assignment.plan.memory !== undefined && ownsGoal(roleIn(this.assignment));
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
    this.note({
      type: "tool.answered",
      result,
      changes: this.workspace.takeChanges(),
      ms,
      session: this.sessionChange,
    });
    this.sessionChange = undefined;
  }

  async ask<Name extends LeasedCommand>(
    name: Name,
    command: Omit<Command<Name>, keyof UnderLease>,
  ): Promise<Exclude<Answer<Name>, "halt">> {
    // Only a reservation can carry a reply that is not recorded yet.
    if (name !== "reserve") await this.recorder.flush();
    const notes = this.unsent;
    const underLease: UnderLease = {
      agent: this.id,
      epoch: this.assignment.epoch,
      from: this.transcript.entries - notes.length,
      notes,
    };
    const answer = await askGuard(this.runtime.bus, this.run, name, { ...underLease, ...command } as Command<Name>);
    if (answer === "halt") throw new Halted();
    this.unsent = [];
    return answer as Exclude<Answer<Name>, "halt">;
  }

  leave(exit: Command<"leave">["exit"]): Promise<never> {
    return this.ask("leave", { exit });
  }
}
