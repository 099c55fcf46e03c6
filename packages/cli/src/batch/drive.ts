import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { type BatchHandle, Driver, type Starter, summarizeBatch, survey } from "@errand/client";
import { type ItemResult, messageOf, UsageError } from "@errand/protocol";
import { bundleArgs } from "../build.ts";
import type { Session } from "../session.ts";
import { onInterruption } from "../signals.ts";
import type { Needs } from "../stack/control.ts";
import { Home } from "../stack/home.ts";
import { openLog } from "../stack/kept.ts";
import { startRun } from "../starting.ts";
import type { Kind, Supply } from "./kind.ts";
import { BatchProgress } from "./progress.ts";

/** A batch that is ready to go on. It needs no `supply` if there is only the reporting left. */
export interface Ready {
  session: Session;
  batch: BatchHandle;
  kind: Kind;
  known: ItemResult[];
  supply: Supply | undefined;
}

/**
 * Sees a batch to its end. Ctrl-C stops its runs, and no others.
 * @returns the exit code
 */
export async function drive({ session, batch, kind, known, supply }: Ready): Promise<number> {
  const driver = new Driver(batch, known);
  if (supply) onInterruption((detail) => driver.stop({ reason: "interrupted", detail }));
  await session.provide(supply && allNeeds(supply));
  try {
    using progress = new BatchProgress(driver, batch.record);
    await driver.drive(supply && starterOf(session, supply), async (item, result, run) => {
      const line = await kind.deliver(batch.record, item, result, run);
      if (line) progress.print(line);
    });
  } catch (cause) {
    const Failure = cause instanceof UsageError ? UsageError : Error;
    throw new Failure(`${messageOf(cause)}\nWhat is done is kept: \`errand resume ${batch.id}\` goes on.`, { cause });
  }
  const record = { ...batch.record, halt: driver.halt };
  return kind.conclude(record, summarizeBatch(record, driver.results));
}

/** Leaves the drive to a process of its own, whose output goes to the home's logs. */
export async function detach({ batch, kind }: Ready): Promise<number> {
  const home = new Home();
  home.create("logs");
  const log = openLog(home, batch.id);
  const child = spawn(process.execPath, bundleArgs("cli", "resume", batch.id), {
    detached: true,
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  await once(child, "spawn");
  child.unref();
  await batch.pulse.beat(child.pid);
  kind.show(batch.record, summarizeBatch(batch.record, await survey(batch)));
  return 0;
}

function starterOf(session: Session, supply: Supply): Starter {
  return {
    async start(item, batch) {
      const prepared = await supply.complete(item).catch((error: unknown) => ({ fault: messageOf(error) }));
      return "fault" in prepared ? prepared : startRun(session, { ...prepared, batch }, item.key);
    },
    terms(item) {
      const { task, config, loaded } = supply.of(item);
      return { limits: task.job.limits, config, configFile: loaded?.source.path };
    },
  };
}

/** As one order, since a session repeats only its last to a stack that has started again. */
function allNeeds({ prepared }: Supply): Needs | undefined {
  const [first, ...others] = prepared.flatMap(({ needs }) => needs ?? []);
  const both = (a: Needs, b: Needs): Needs => ({
    pools: { ...a.pools, ...b.pools },
    providers: {
      parent: [...new Set([...a.providers.parent, ...b.providers.parent])],
      worker: [...new Set([...a.providers.worker, ...b.providers.worker])],
    },
    keys: { ...a.keys, ...b.keys },
    databases: { ...a.databases, ...b.databases },
    sites: { ...a.sites, ...b.sites },
  });
  return first && others.reduce(both, first);
}
