import { type Bus, discover } from "@errand/bus";
import type { Post, Run } from "@errand/protocol";
import { reportUnstaffed } from "./core/control.ts";
import type { Desks } from "./desks.ts";

/** Longer than a service takes to start again. */
const PATIENCE_MS = 2000;

/** Journals which services a run has long been waiting for that are not on the bus at all, so that no wait is silent. */
export async function checkStaffing(bus: Bus, desks: Desks): Promise<void> {
  const waiting = [...desks.running()].filter((run) => run.unstaffed.length > 0 || awaited(run, Date.now()).length > 0);
  if (waiting.length === 0) return;
  const processes = await discover(bus);
  const isUnstaffed = (post: Post): boolean =>
    !processes.some(({ service, pool }) => service === post.service && (pool ?? undefined) === post.pool);
  const isNews = (run: Run): boolean => !reportUnstaffed(run, awaited(run, Date.now()).filter(isUnstaffed)).next().done;
  await Promise.all(
    waiting
      .filter(isNews)
      .map(({ id }) => desks.submit(id, (run, now) => reportUnstaffed(run, awaited(run, now).filter(isUnstaffed)))),
  );
}

function awaited(run: Run, now: number): Post[] {
  const posts = new Map<string, Post>();
  for (const { phase, candidates, pool, queuedAt } of run.agents.values()) {
    if (now - queuedAt < PATIENCE_MS) continue;
    if (candidates.size > 0 || run.reuse.phase === "trying") posts.set("validator", { service: "validator" });
    if (phase === "queued")
      posts.set(`pool ${pool}`, pool === undefined ? { service: "parent" } : { service: "worker", pool });
  }
  return [...posts.values()];
}
