import { type Add, repeated } from "./adding.ts";

export function addRemoval(add: Add): void {
  add(
    "rm [RUN...]",
    "delete runs, or a batch's, with their files; stored records, memory and saved scripts stay",
    "rm --label site=old",
    [repeated("--label <KEY=VALUE>", "every run that has this label, and any others given")],
    async (c, app) => (await import("../commands/rm.ts")).rm(app, c.args, c.optsWithGlobals()),
  );
}
