// The process that drives one detached group. Its output is the group's log.
import { App, Session } from "@errand/app";
import { startDriver } from "@errand/app/group-state/detached";
import { getGroup } from "@errand/app/group-state/group";
import { resumeGroup } from "@errand/app/groups/resume";
import { detachedGroups, removeDetached } from "@errand/bus";
import { inert, messageOf, UsageError } from "@errand/protocol";
import { TAKEN_DOWN } from "@errand/stack/control";
import { runWithProgress, viewOf } from "./commands/group.ts";
import { onInterruption } from "./signals.ts";
import { tell, warn } from "./view/terminal.ts";

const [id = ""] = process.argv.slice(2);
const app = new App({ cwd: process.cwd(), env: process.env, warn });

/** A driver that is told to stop leaves its group on the list of detached groups, to go on later. */
let isCutShort = false;
let handover: Promise<void> | undefined;

/** The supervisor has died. This process still has the keys, so it starts a new stack and gives the group to that. */
async function handOver(): Promise<void> {
  if (!app.home.hasBus) return;
  await using session = await Session.open(app, { carryOn: true });
  await startDriver(session, await getGroup(session.bus, id), app);
}

async function drive(): Promise<void> {
  await using session = await Session.open(app, { carryOn: true });
  const { bus } = session;
  const [group, { [id]: entry }] = await Promise.all([getGroup(bus, id), detachedGroups(bus)]);
  let hasWork = true;
  try {
    const driver = await resumeGroup(session, group, {}, true);
    hasWork = driver.plan !== undefined;
    onInterruption((detail) => {
      isCutShort = true;
      driver.stop({ reason: "interrupted", detail: process.connected ? TAKEN_DOWN : detail });
    });
    const view = viewOf(app, group.record, {});
    view.conclude(await runWithProgress(driver, view));
  } catch (error) {
    // Trouble with the bus may pass. A mistake in the task, or a report that cannot be written, would only recur.
    isCutShort ||= hasWork && !(error instanceof UsageError);
    throw error;
  } finally {
    if (!isCutShort && !handover) await removeDetached(bus, id, entry);
  }
}

const report = (error: unknown): void => tell(`error: ${inert(messageOf(error))}`);

// A log that cannot be written is no reason to stop.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
function onDisconnect(): void {
  handover ??= handOver()
    .catch(report)
    .finally(() => process.exit());
}
process.on("disconnect", onDisconnect);
// The supervisor may have died while this process was loading.
if (process.send && !process.connected) onDisconnect();
await drive().catch(report);
await handover;
process.exit();
