import type { App } from "@errand/app";
import { backUp } from "@errand/app/backup/backup";
import { restore as restoreHome } from "@errand/app/backup/restore";
import { count, oneLine } from "@errand/protocol";
import { shown } from "@errand/task";
import { type JsonFlag, print, printJson } from "../view/terminal.ts";
import { requireEmbedded } from "./stack.ts";

/** `errand backup` */
export async function backup(app: App, path: string, { json }: JsonFlag): Promise<number> {
  requireEmbedded(app, "backup");
  const made = await backUp(app, path);
  if (json) printJson(made);
  else print(`Wrote ${oneLine(shown(made.file))} (${Math.ceil(made.bytes / 1000).toLocaleString("en")} KB).`);
  return 0;
}

/** `errand restore` */
export async function restore(app: App, path: string, { json }: JsonFlag): Promise<number> {
  requireEmbedded(app, "restore");
  const restoration = await restoreHome(app, path);
  const { runs, createdAt, unfinished, previous } = restoration;
  if (json) printJson(restoration);
  else print(`Restored ${count(runs, "run")}, as of ${createdAt}.`);
  if (previous && !json) print(`What the home held before is in ${oneLine(shown(previous))}, until you delete it.`);
  if (unfinished.length > 0) {
    app.warn(
      `The backup has ${count(unfinished.length, "unfinished run")}. ` +
        "Resuming such a run repeats whatever it did after the backup, including calls to your tools.",
    );
  }
  // The restore is done, so a mistake in the config must not fail the command.
  const retention = (await app.loadConfig().catch(() => undefined))?.config.retention;
  if (retention)
    app.warn(
      `With retention: ${retention}, the next up, run or resume removes the restored runs that are older. ` +
        "To keep them, raise retention or take it out of the config first.",
    );
  return 0;
}
