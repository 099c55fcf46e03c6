import { resolve } from "node:path";
import { startBranch } from "@errand/app/branch";
import { cancelRun } from "@errand/app/cancel";
import { checkTask, verdictOf } from "@errand/app/check";
import { findRuns, listInbox } from "@errand/app/list";
import { loadTask } from "@errand/app/load";
import { messageRun } from "@errand/app/message";
import { prepareRun } from "@errand/app/prepare";
import { reanchorRun } from "@errand/app/reanchor";
import { removeRuns } from "@errand/app/remove";
import { respond } from "@errand/app/respond";
import { convertOutput, readValue } from "@errand/app/result";
import { RESULT_VIEWS } from "@errand/app/result-views";
import { resumeRun } from "@errand/app/resume";
import { getRun } from "@errand/app/run";
import type { SharedSession } from "@errand/app/shared-session";
import { startRun } from "@errand/app/start";
import type { Judge } from "@errand/checks";
import { namesModel, UsageError, withLimits } from "@errand/protocol";
import { parseOrExplain, readRecording } from "@errand/task";
import type { z } from "zod";
import type * as Wire from "../calls.ts";
import type * as Library from "../types/index.d.ts";
import {
  Check,
  Continue,
  Fork,
  List,
  OutputOptions,
  Remove,
  Respond,
  Resume,
  Start,
  settingsOf,
  Text,
} from "./arguments.ts";
import type { BatchCalls } from "./batches.ts";
import { pageOfEvents } from "./events.ts";
import { unparsed } from "./values.ts";

export const runCalls = (shared: SharedSession, judge: Judge): Omit<Wire.Calls, keyof BatchCalls> => ({
  connect: () => shared.use(async () => {}),

  async start(args) {
    const { app } = shared;
    const { task, cwd, id, labels, inputs, set, parentModel, workerModel, replay } = parseOrExplain(
      Start,
      args,
      "start()",
    );
    const recording = replay === undefined ? undefined : await readRecording(resolve(cwd, replay));
    const flags = { set: settingsOf(set), given: inputs && { inputs, folder: cwd }, recording };
    const loaded = await (typeof task === "string"
      ? loadTask(app, resolve(cwd, task), flags, judge)
      : loadTask(app, cwd, { ...flags, definition: task }, judge));
    const choice = { parent: parentModel, worker: workerModel };
    const prepared = await prepareRun(app, loaded, { loaded: await app.loadConfig(), choice, labels, recording });
    return shared.launch((session) => startRun(session, prepared, { key: id }));
  },

  continue: async ({ run, ...args }) => branch(shared, judge, run, parseOrExplain(Continue, args, "continue()")),

  fork: async ({ run, ...args }) => branch(shared, judge, run, parseOrExplain(Fork, args, "fork()")),

  async check(args) {
    const { task, cwd, inputs, set, output } = parseOrExplain(Check, args, "check()");
    const [path, definition] = typeof task === "string" ? [resolve(cwd, task)] : [cwd, task];
    const flags = { set: settingsOf(set), given: inputs && { inputs, folder: cwd }, definition };
    return verdictOf(await checkTask(shared.app, path, flags, output && resolve(cwd, output)));
  },

  async remove(args) {
    const { runs = [], labels = {} } = parseOrExplain(Remove, args, "remove()");
    return removeRuns(shared.app, runs, Object.entries(labels));
  },

  diff: ({ run: id }) => shared.whenSettled(id, RESULT_VIEWS.diff),

  get: async ({ run }) => shared.withRun(parseOrExplain(Text, run, "get()"), ({ id }) => id),

  async list(args) {
    const filter = parseOrExplain(List, args, "list()");
    return shared.use(({ bus }) => findRuns(bus, filter));
  },

  show: ({ run: id }) => shared.withRun(id, (run) => run.summary()),

  result: ({ run: id }) =>
    shared.whenSettled(id, async (run) => unparsed<Library.Result>(run.summary(), await readValue(run, judge))),

  async output({ run: id, ...args }) {
    const { format } = parseOrExplain(OutputOptions, args, "output()");
    return shared.whenSettled(id, async (run) => {
      const bytes = await (format ? convertOutput(run, judge, format) : run.outputBytes());
      if (!bytes) throw new UsageError(`Run ${run.id} has no accepted output: it is ${run.summary().status}.`);
      return Buffer.from(bytes).toString("base64");
    });
  },

  partial: ({ run: id }) => shared.withRun(id, (run) => RESULT_VIEWS.partial(run, judge)),

  disagreements: ({ run: id }) => shared.withRun(id, (run) => RESULT_VIEWS.disagreements(run, judge)),

  sources: ({ run: id }) => shared.whenSettled(id, (run) => RESULT_VIEWS.sources(run, judge)),

  events: (args) => shared.use(({ bus }) => pageOfEvents(bus, args)),

  async message({ run: id, text }) {
    const said = parseOrExplain(Text, text, "message()");
    await shared.use(async (session) => messageRun(session, await getRun(session.bus, id), said));
  },

  reanchor: ({ run: id }) =>
    shared.use(async (session) => void (await reanchorRun(session, await getRun(session.bus, id)))),

  cancel: ({ run: id }) =>
    shared.withRun(id, async (run) => {
      await cancelRun(run);
      return run.summary();
    }),

  async resume({ run: id, ...args }) {
    const { limits, parentModel, workerModel } = parseOrExplain(Resume, args);
    const choice = { parent: parentModel, worker: workerModel };
    await shared.launch(async (session) => {
      const run = await getRun(session.bus, id);
      const obstacle = await resumeRun(session, run, { limits: withLimits(run.state.limits, limits ?? {}), choice });
      // A program may resume any run that it finds, and then ask for the result. So an obstacle is an error only if
      // the program gave limits or models that were not applied, or if a rejected run cannot go on.
      const isError =
        obstacle?.reason !== "over" && (limits || namesModel(choice) || run.summary().status === "rejected");
      if (obstacle && isError) throw new UsageError(obstacle.message);
      return run;
    });
  },

  inbox: () => shared.use(({ bus }) => listInbox(bus)),

  async respond({ verb, ...args }) {
    const { item, ...response } = parseOrExplain(Respond, args, `${verb}()`);
    await shared.launch((session) => respond(session, item, { verb, ...response }));
  },
});

async function branch(
  shared: SharedSession,
  judge: Judge,
  run: string,
  { id: key, cwd, inputs, set, parentModel, workerModel, replay, ...rest }: z.infer<typeof Continue | typeof Fork>,
): Promise<string> {
  const recording = replay === undefined ? undefined : await readRecording(resolve(cwd, replay));
  const flags = { cwd, set: settingsOf(set), given: inputs && { inputs, folder: cwd }, recording };
  const choice = { parent: parentModel, worker: workerModel };
  return shared.launch((session) => startBranch(session, run, { ...rest, ...flags, choice, key }, judge));
}
