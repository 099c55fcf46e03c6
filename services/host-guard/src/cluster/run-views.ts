import type { Run } from "@errand/protocol";

const views = new WeakMap<Run, Map<unknown, unknown>>();

/** Remembers what `derive` finds in a run until the run's next commit, so that a run that only waits is not scanned. */
export function view<T>(derive: (run: Run) => T): (run: Run) => T {
  return (run) => {
    const known = views.get(run) ?? new Map();
    if (!known.has(derive)) views.set(run, known.set(derive, derive(run)));
    return known.get(derive);
  };
}

export const forgetViews = (run: Run): void => void views.delete(run);
