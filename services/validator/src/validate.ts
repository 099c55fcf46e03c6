import { askGuard, Blobs, type Bus, BusError } from "@errand/bus";
import type { Judge } from "@errand/checks";
import { filesOf, messageOf, type Verdict } from "@errand/protocol";
import { type Databases, databaseUrl } from "./databases.ts";
import { saveRecords, storeProblems } from "./store.ts";

interface Bench {
  bus: Bus;
  judge: Judge;
  databases: Databases;
}

interface Item {
  run: string;
  agent: string;
  key: string;
}

/** Takes a candidate to its verdict, if it still needs one. Every part can be repeated after a crash. */
export async function validate(bench: Bench, item: Item): Promise<Verdict | undefined> {
  const { run, ...call } = item;
  const verdict = await reachVerdict(bench, item).catch((error: unknown): Verdict => {
    if (error instanceof BusError) throw error;
    return { kind: "broken", message: messageOf(error) };
  });
  if (verdict) await askGuard(bench.bus, run, "rule", { ...call, verdict });
  return verdict;
}

/** Judge; have the guard record the commit, after which a cancel is too late; save and read back. */
async function reachVerdict({ bus, judge, databases }: Bench, { run, ...call }: Item): Promise<Verdict | undefined> {
  const subject = await askGuard(bus, run, "examine", call);
  if (subject === "halt") return undefined;
  const { candidate, output, committing, receipt } = subject;
  if (committing && output.changes) return { kind: "passed", records: null };
  const [files, hidden] = [new Blobs(bus, run), new Blobs(bus, run, "hidden")];

  const { verdict, records = [] } = await judge.judge({
    // What has passed once and may be saved already is only read again, for its records.
    output: committing ? { ...output, checks: [] } : output,
    // Fetching a blob checks its hash, so this is the read-back of the output file itself.
    candidate: { path: candidate.path, text: (await files.get(candidate.file)).replace(/^\uFEFF/, "") },
    inputs: filesOf(subject.inputs, (ref) => files.get(ref)),
    hidden: (ref) => hidden.get(ref),
  });
  if (verdict.kind !== "passed") return verdict;
  const { store } = output;
  const problems = store ? storeProblems(store, records, databases.env[store.urlEnv ?? ""]) : [];
  if (problems.length > 0) return { kind: "failed", problems };
  if (candidate.mode === "check") return verdict;

  if ((await askGuard(bus, run, "commit", call)) === "halt") return undefined;
  if (!store) return verdict;
  return saveRecords({ url: databaseUrl(store, databases), store, records, receipt });
}
