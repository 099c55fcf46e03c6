import { SERVICES } from "@errand/stack/core-services";
import { Argument, Option } from "commander";
import { type Add, subject, whole } from "./adding.ts";

/** The commands for whoever operates errand. */
export function addStack(add: Add): void {
  add(
    "up",
    "start the embedded stack, and keep it until `down`",
    "up --workers 3",
    [whole("--workers <N>", "worker processes a pool (default: 1)", 0, 256)],
    async (c, app) => (await import("../commands/stack.ts")).up(app, c.optsWithGlobals()),
  );
  add("down", "stop the embedded stack; its runs can be resumed", "down", [], async (c, app) =>
    (await import("../commands/stack.ts")).down(app, c.optsWithGlobals()),
  );
  add("ps", "list the services, with their metrics' addresses", "ps", [], async (c, app) =>
    (await import("../commands/stack.ts")).ps(app, c.optsWithGlobals()),
  );
  add(
    "backup <FILE>",
    "save the home to a new file, while its runs go on",
    "backup errand.tar.gz",
    [],
    async (c, app) => (await import("../commands/backup.ts")).backup(app, subject(c), c.optsWithGlobals()),
  );
  add(
    "restore <FILE>",
    "put a backup in the home's place, and keep what was there",
    "restore errand.tar.gz",
    [],
    async (c, app) => (await import("../commands/backup.ts")).restore(app, subject(c), c.optsWithGlobals()),
  );
  const serveOptions = [
    new Option("--pool <NAME>", "a worker's pool (default: the config's first)"),
    whole("--port <N>", "for metrics and health (default: a free one)", 0, 65_535),
    new Option("--host <ADDRESS>", "to listen on (default: 127.0.0.1)"),
  ];
  add(
    "serve",
    "run one service in the foreground",
    "serve worker --pool general --port 9464",
    serveOptions,
    async (c, app) => (await import("../commands/stack.ts")).serve(app, c.processedArgs[0], c.optsWithGlobals()),
  ).addArgument(new Argument("<SERVICE>", "which").choices([...SERVICES, "gateway"]));
  add(
    "credentials <DIR>",
    "make a NATS user for each service, for a bus of your own",
    "credentials secrets",
    [],
    async (c) => (await import("../commands/credentials.ts")).credentials(subject(c), c.optsWithGlobals()),
  );
  add(
    "doctor",
    "check this machine and the config",
    "doctor --live",
    [new Option("--live", "also make two small calls to each model, which costs a little")],
    async (c, app) => (await import("../commands/doctor.ts")).doctor(app, c.optsWithGlobals()),
  );
}
