import { Bus, Catalog, Journal } from "../../packages/bus/src/index.ts";
import { Home } from "../../packages/stack/src/home.ts";

const DAY_MS = 24 * 3600_000;

/**
 * Stores copies of a finished run, as the guard would have stored them on earlier days. No clock can be set back for a
 * whole stack. Each copy is `{ id, daysAgo, task, labels }`.
 */
export async function storeCopies(home, summary, copies) {
  const bus = await Bus.connect(new Home(home).address("host-guard"), "host-guard");
  try {
    const commits = await Array.fromAsync(new Journal(bus, summary.id).read(), ({ commit }) => commit);
    const [started, ...rest] = commits.flatMap(({ events }) => events);
    const catalog = new Catalog(bus);
    for (const { id, daysAgo, task = summary.task, labels } of copies) {
      const at = Date.parse(summary.startedAt) - daysAgo * DAY_MS;
      const events = [{ ...started, plan: { ...started.plan, name: task, labels } }, ...rest];
      await catalog.add(id);
      await new Journal(bus, id).append({ version: 1, at, events }, 0);
      await catalog.markEnded({ ...summary, id, task, labels, startedAt: new Date(at).toISOString() }, false);
    }
  } finally {
    await bus.close();
  }
}
