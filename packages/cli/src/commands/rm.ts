import { rmSync } from "node:fs";
import { askGuard, Catalog, Journal } from "@errand/bus";
import { idOf, splitPair } from "@errand/client";
import { count, RunId, UsageError } from "@errand/protocol";
import pMap from "p-map";
import { hasRuns, Session } from "../session.ts";
import { Home } from "../stack/home.ts";
import { oneLine, paint, print, printJson, tell } from "../view/terminal.ts";

const RUNS_AT_ONCE = 8;

/** `errand rm`. It exits 1 if a run was left because it is running. */
export async function rm(names: string[], { label = [], json }: { label?: string[]; json?: boolean }): Promise<number> {
  if (names.length > 0 === label.length > 0)
    throw new UsageError("Name the runs to remove, or else give --label KEY=VALUE. `errand runs` lists them.");
  const labels = label.map((pair) => splitPair("--label", "KEY=VALUE", pair));
  await using session = hasRuns() ? await Session.open() : undefined;
  // Every name is looked up first, so that a mistake in one removes none.
  const ids =
    labels.length > 0
      ? await labelled(session, labels)
      : await pMap(names, (name) => find(session, name), { concurrency: RUNS_AT_ONCE });

  const outcomes = session ? await pMap(new Set(ids), (id) => remove(session, id), { concurrency: RUNS_AT_ONCE }) : [];
  const removed = outcomes.flatMap(({ id, isGone }) => (isGone ? id : []));
  const running = outcomes.flatMap(({ id, isGone }) => (isGone ? [] : id));
  for (const id of running)
    tell(
      `${paint("red", "error:", process.stderr)} Run ${id} is running, so it stays. End it first: errand cancel ${id}`,
    );
  if (json) printJson({ removed, running });
  else if (ids.length === 0) print(`No run has ${oneLine(label.join(" and "))}.`);
  else if (removed.length > 0)
    print(`Removed ${removed.length === 1 ? `run ${removed[0]}` : count(removed.length, "run")}.`);
  return running.length > 0 ? 1 : 0;
}

async function labelled(session: Session | undefined, wanted: [string, string][]): Promise<string[]> {
  const ids = [];
  for await (const { id, labels } of session?.client.list() ?? [])
    if (wanted.every(([key, value]) => labels[key] === value)) ids.push(id);
  return ids;
}

/** A removal that was cut off leaves a summary with no journal. */
async function find(session: Session | undefined, name: string): Promise<string> {
  for (const id of [name, idOf(name)]) {
    if (!session || !RunId.safeParse(id).success) continue;
    if ((await new Journal(session.bus, id).lastSequence()) > 0 || (await new Catalog(session.bus).summary(id)))
      return id;
  }
  throw new UsageError(`There is no run ${name}, so nothing was removed. \`errand runs\` lists them.`);
}

async function remove({ bus }: Session, id: string): Promise<{ id: string; isGone: boolean }> {
  const isGone = (await askGuard(bus, id, "remove", {})) === "done";
  if (isGone) rmSync(new Home().file("outputs", id), { recursive: true, force: true });
  return { id, isGone };
}
