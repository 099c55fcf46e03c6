import { BusError, ScriptShelf } from "@errand/bus";
import type { Judgement } from "@errand/checks";
import {
  type Candidate,
  type Command,
  clip,
  digest,
  filesOf,
  messageOf,
  type SavedScript,
  SCRIPT_BYTES_MAX,
  SCRIPTS_KEPT_MAX,
} from "@errand/protocol";
import type { Sandbox } from "@errand/sandbox";
import { LRUCache } from "lru-cache";
import type { Hearing } from "./hearing.ts";
import { Substance, saysTheSame } from "./substance.ts";

const PROBLEM_MAX = 400;
/** A worker's files reach its parent under its id, which the script knows nothing of. */
const WORKER_FOLDERS = /^(w\d[\d.]*\/)+/;

/** By name. Inputs tend to come in runs of one layout, so that script is tried first. */
const lastPassed = new LRUCache<string, string>({ max: 1000 });

/** `blanks` are the fields that it has no value for, though an output of that name has had. */
type Pass = Judgement & { script: string; text: string; blanks?: string[] };

/**
 * A saved script whose output passes or cannot be judged, or else what was wrong with each. One that leaves a field
 * blank may be another layout's, so it serves only if no other finds more.
 */
export async function findScript(hearing: Hearing): Promise<Pass | Command<"miss">> {
  const { name = "", tried = [] } = hearing.subject.reuse ?? {};
  const { scripts } = await new ScriptShelf(hearing.bench.bus, name).read();
  const isLikeliest = ({ id }: SavedScript): number => Number(id === lastPassed.get(name));
  const untried = scripts.filter(({ id }) => !tried.includes(id)).sort((a, b) => isLikeliest(b) - isLikeliest(a));
  const problems = [];
  let best: { pass: Pass; size: number } | undefined;
  for (const script of untried) {
    const outcome = await tryScript(hearing, script).catch(asProblem);
    if (typeof outcome === "string") {
      problems.push(clip(`${script.id}: ${outcome}`, PROBLEM_MAX));
      continue;
    }
    if (outcome.verdict.kind !== "passed") return outcome;
    const substance = new Substance(outcome.text, outcome.records);
    const blanks = substance.blanks(scripts.map(({ sample }) => sample));
    if (!best || substance.size > best.size) best = { pass: { ...outcome, blanks }, size: substance.size };
    if (blanks.length === 0) break;
  }
  if (!best) return { tried: untried.map(({ id }) => id), problems };
  lastPassed.set(name, best.pass.script);
  return best.pass;
}

async function tryScript(hearing: Hearing, { id, path, code, writes, sample }: SavedScript): Promise<Pass | string> {
  const { output, error, changes } = await runScript(hearing, path, code);
  const text = writes === null ? output : changes.get(writes);
  if (error || !text) return error ?? "It gave no output.";
  const { verdict, records, byOutput } = await hearing.judge(hearing.subject.output.file, text);
  // No model could do better against checks that cannot run. But a hidden script may well trip over a stale one's nulls.
  if (verdict.kind === "broken" && !byOutput) return { script: id, text, verdict };
  if (verdict.kind !== "passed") return verdict.kind === "failed" ? verdict.problems.join(" ") : verdict.message;
  // Checks let a null through, and a selector that no longer matches gives nothing else.
  const substance = new Substance(text, records);
  if (substance.isEmpty) return "Its output is empty.";
  const lacking = substance.lacking(sample);
  return lacking.length > 0
    ? `It no longer finds any ${lacking.join(" or ")}.`
    : { script: id, text, verdict, records };
}

/** Keeps the script of an accepted output, if it gives that output again. @returns why not */
export async function keepScript(
  hearing: Hearing,
  { script }: Candidate,
  accepted: string,
  records: unknown[] | undefined,
): Promise<string | undefined> {
  if (!script) return "The model named none, so the next run needs a model too.";
  if (script.file.size > SCRIPT_BYTES_MAX) return `${script.path} is larger than ${SCRIPT_BYTES_MAX / 1024} KB.`;
  const substance = new Substance(accepted, records);
  if (substance.isEmpty) return "An empty output shows nothing about a script.";

  const [path, code] = [script.path.replace(WORKER_FOLDERS, ""), await hearing.files.get(script.file)];
  const ran = await runScript(hearing, path, code).catch(asProblem);
  const error = typeof ran === "string" ? ran : ran.error;
  if (typeof ran === "string" || error)
    return clip(`On the original inputs alone, ${script.path} fails: ${error}`, PROBLEM_MAX);
  const [writes] =
    [...ran.changes, [null, ran.output] as const].find(([, text]) => text && saysTheSame(text, accepted)) ?? [];
  if (writes === undefined) return `On the original inputs alone, ${script.path} does not give the accepted output.`;

  const kept = { path, code, writes, sample: substance.sample };
  const saved = { id: digest(JSON.stringify(kept)).slice(0, 8), ...kept, run: hearing.run, at: Date.now() };
  await new ScriptShelf(hearing.bench.bus, hearing.subject.reuse?.name ?? "").change((before) => ({
    ...before,
    scripts: [saved, ...before.scripts.filter(({ id }) => id !== saved.id)].slice(0, SCRIPTS_KEPT_MAX),
  }));
  return undefined;
}

function runScript({ bench, subject, files }: Hearing, path: string, code: string): ReturnType<Sandbox["run"]> {
  const seen = [...(subject.reuse?.skills ?? []), ...subject.inputs];
  return bench.sandbox.run({ path, code, files: filesOf(seen, (ref) => files.get(ref)) });
}

/** Such as a language that this validator's machine lacks. */
function asProblem(error: unknown): string {
  if (error instanceof BusError) throw error;
  return messageOf(error);
}
