import { BusError, ScriptStore } from "@errand/bus";
import type { Judgement } from "@errand/checks";
import {
  type Candidate,
  type Command,
  clip,
  dataOf,
  digest,
  type FileData,
  filesOf,
  messageOf,
  plainText,
  type SavedScript,
  SCRIPT_BYTES_MAX,
  SCRIPTS_KEPT_MAX,
} from "@errand/protocol";
import type { Sandbox } from "@errand/sandbox";
import { LRUCache } from "lru-cache";
import { OutputProfile, saysTheSame } from "./profile.ts";
import type { Validation } from "./validation.ts";

const PROBLEM_MAX = 400;
/** A worker's files reach its parent under its id, which the script knows nothing of. */
const WORKER_FOLDERS = /^(w\d[\d.]*\/)+/;

/**
 * The script that last passed under each `reuse` name. It is tried first, since inputs of one layout tend to come
 * together.
 */
const lastPassed = new LRUCache<string, string>({ max: 1000 });

/** `blanks` are the fields that the script found no value for, though an earlier output under that name had one. */
type Pass = Judgement & { script: string; text: string; blanks?: string[] };

/**
 * Finds a saved script whose output passes or cannot be judged. Otherwise gives what was wrong with each script. A
 * script that leaves a field blank may have been written for another layout, so it serves only if no other script finds
 * more.
 */
export async function findScript(validation: Validation): Promise<Pass | Command<"miss">> {
  const { name = "", tried = [] } = validation.subject.reuse ?? {};
  const { scripts } = await new ScriptStore(validation.context.bus, name).read();
  const isLikeliest = ({ id }: SavedScript): number => Number(id === lastPassed.get(name));
  const untried = scripts.filter(({ id }) => !tried.includes(id)).sort((a, b) => isLikeliest(b) - isLikeliest(a));
  const problems = [];
  let best: { pass: Pass; size: number } | undefined;
  for (const script of untried) {
    const outcome = await tryScript(validation, script).catch(asProblem);
    if (typeof outcome === "string") {
      problems.push(clip(`${script.id}: ${outcome}`, PROBLEM_MAX));
      continue;
    }
    if (outcome.verdict.kind !== "passed") return outcome;
    const profile = new OutputProfile(outcome.text, outcome.records);
    const blanks = profile.blanks(scripts.map(({ sample }) => sample));
    if (!best || profile.size > best.size) best = { pass: { ...outcome, blanks }, size: profile.size };
    if (blanks.length === 0) break;
  }
  if (!best) return { tried: untried.map(({ id }) => id), problems };
  lastPassed.set(name, best.pass.script);
  return best.pass;
}

async function tryScript(
  validation: Validation,
  { id, path, code, writes, sample, layout }: SavedScript,
): Promise<Pass | string> {
  const { output, error, changes } = await runScript(validation, path, code);
  const text = writes === null ? output : textIn(changes.get(writes));
  if (error || !text) return error ?? "It gave no output.";
  const { verdict, records, byOutput } = await validation.judge(validation.subject.output.file, text);
  // No model could do better against checks that cannot run. But a hidden check may have crashed only on a stale
  // script's nulls.
  if (verdict.kind === "broken" && !byOutput) return { script: id, text, verdict };
  if (verdict.kind !== "passed") return verdict.kind === "failed" ? verdict.problems.join(" ") : verdict.message;
  // Checks let nulls through, and a selector that no longer matches gives only nulls.
  const profile = new OutputProfile(text, records);
  if (profile.isEmpty) return "Its output is empty.";
  const lacking = profile.lacking(sample);
  if (lacking.length > 0) return `It no longer finds any ${lacking.join(" or ")}.`;
  const drift = layout && records && (await validation.context.judge.driftFrom(layout, records, validation.inputs));
  return drift ? `The page has another layout. ${drift}` : { script: id, text, verdict, records };
}

/**
 * Keeps the script of an accepted output, if the script gives that output again.
 * @returns why the script was not kept
 */
export async function keepScript(
  validation: Validation,
  { script }: Candidate,
  accepted: string,
  records: unknown[] | undefined,
): Promise<string | undefined> {
  if (!script) return "The model named none, so the next run needs a model too.";
  if (script.file.size > SCRIPT_BYTES_MAX) return `${script.path} is larger than ${SCRIPT_BYTES_MAX / 1024} KB.`;
  const profile = new OutputProfile(accepted, records);
  if (profile.isEmpty) return "An empty output, or a binary one, shows nothing about a script.";

  const [path, code] = [script.path.replace(WORKER_FOLDERS, ""), await validation.files.get(script.file)];
  const ran = await runScript(validation, path, code).catch(asProblem);
  const error = typeof ran === "string" ? ran : ran.error;
  if (typeof ran === "string" || error)
    return clip(`On the original inputs alone, ${script.path} fails: ${error}`, PROBLEM_MAX);
  const [writes] =
    [...ran.changes, [null, ran.output] as const].find(
      ([, file]) => textIn(file) && saysTheSame(textIn(file), accepted),
    ) ?? [];
  if (writes === undefined) return `On the original inputs alone, ${script.path} does not give the accepted output.`;

  const layout = records && (await validation.context.judge.layoutOf(records, validation.inputs));
  const kept = { path, code, writes, sample: profile.sample, layout };
  const saved = { id: digest(JSON.stringify(kept)).slice(0, 8), ...kept, run: validation.run, at: Date.now() };
  await new ScriptStore(validation.context.bus, validation.subject.reuse?.name ?? "").change((before) => ({
    ...before,
    scripts: [saved, ...before.scripts.filter(({ id }) => id !== saved.id)].slice(0, SCRIPTS_KEPT_MAX),
  }));
  return undefined;
}

const textIn = (file: string | FileData | null | undefined): string => (file && plainText(dataOf(file).content)) ?? "";

function runScript(
  { context, subject, files, inputs }: Validation,
  path: string,
  code: string,
): ReturnType<Sandbox["run"]> {
  const seen = [...(subject.reuse?.skills ?? []), ...subject.inputs];
  return context.sandbox.run({ path, code, files: filesOf(seen, files, inputs.mounts), timeMs: subject.sandboxMs });
}

/** Turns an error in running a script, such as a language that this machine lacks, into that script's problem. */
function asProblem(error: unknown): string {
  if (error instanceof BusError) throw error;
  return messageOf(error);
}
