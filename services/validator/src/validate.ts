import { askGuard, BusError } from "@errand/bus";
import {
  type Candidate,
  type Command,
  messageOf,
  type QueuedCandidate,
  REUSE_KEY,
  type Verdict,
} from "@errand/protocol";
import { type Bench, Hearing } from "./hearing.ts";
import { findScript, keepScript } from "./reuse.ts";

type Ruling = Pick<Command<"rule">, "verdict" | "script">;

/** Takes a candidate to its verdict, if it still needs one. Every part can be repeated after a crash. */
export async function validate(bench: Bench, item: QueuedCandidate): Promise<Verdict | undefined> {
  const { run, ...call } = item;
  const ruling = await reachRuling(bench, item).catch((error: unknown): Ruling => {
    if (error instanceof BusError) throw error;
    return { verdict: { kind: "broken", message: messageOf(error) } };
  });
  if (ruling) await askGuard(bench.bus, run, "rule", { ...call, ...ruling });
  return ruling?.verdict;
}

/** Judge; have the guard record the commit, after which a cancel is too late; save and read back. */
async function reachRuling(bench: Bench, { run, ...call }: QueuedCandidate): Promise<Ruling | undefined> {
  const subject = await askGuard(bench.bus, run, "examine", call);
  if (subject === "halt") return undefined;
  const hearing = new Hearing(bench, run, subject);
  const { candidate, committing, output } = subject;
  if (!candidate) return reuse(hearing, call);
  if (committing && output.changes) return { verdict: { kind: "passed", records: null } };

  // Fetching a blob checks its hash, so this is the read-back of the output file itself.
  const text = await hearing.files.get(candidate.file);
  const { verdict, records } = await hearing.judge(candidate.path, text);
  if (verdict.kind !== "passed" || candidate.mode === "check") return { verdict };
  if ((await askGuard(bench.bus, run, "commit", call)) === "halt") return undefined;
  const saved = await hearing.save(candidate.file, verdict, records);
  const keeps = saved.kind === "passed" && subject.reuse && call.key !== REUSE_KEY;
  return {
    verdict: saved,
    script: keeps ? { problem: await keepScript(hearing, candidate, text, records) } : undefined,
  };
}

async function reuse(hearing: Hearing, call: Command<"examine">): Promise<Ruling | undefined> {
  const { bench, run, files, subject } = hearing;
  const finding = await findScript(hearing);
  if ("tried" in finding) {
    await askGuard(bench.bus, run, "miss", finding);
    return undefined;
  }
  const { script, text, verdict, records, blanks } = finding;
  if (verdict.kind !== "passed") return { verdict };
  const candidate: Candidate = { mode: "submit", path: subject.output.file, file: await files.put(text) };
  // The read-back.
  await files.get(candidate.file);
  if ((await askGuard(bench.bus, run, "commit", { ...call, found: { script, candidate, blanks } })) === "halt")
    return undefined;
  return { verdict: await hearing.save(candidate.file, verdict, records) };
}
