import { resolve } from "node:path";
import { cancelRun } from "@errand/app/cancel";
import { listInbox } from "@errand/app/list";
import { loadTask } from "@errand/app/load";
import { prepareRun } from "@errand/app/prepare";
import { respond } from "@errand/app/respond";
import { readValue } from "@errand/app/result";
import { resumeRun } from "@errand/app/resume";
import { getRun } from "@errand/app/run";
import type { SharedSession } from "@errand/app/shared-session";
import { startRun } from "@errand/app/start";
import type { Judge } from "@errand/checks";
import { Labels, TaskLimits, UsageError, withLimits } from "@errand/protocol";
import { parseOrExplain, readRecording } from "@errand/task";
import { z } from "zod";
import type * as Wire from "../calls.ts";
import type * as Library from "../types/index.d.ts";
import { pageOfEvents } from "./events.ts";

const text = z.string().regex(/\S/, "it may not be blank");

const Start = z.object({
  task: z.union([text, z.record(z.string(), z.unknown())]),
  cwd: z.string(),
  id: text.optional(),
  labels: Labels.default({}),
  inputs: z.record(z.string(), z.union([text, z.strictObject({ content: z.string() })])).optional(),
  set: z.record(z.string(), z.unknown()).default({}),
  parentModel: text.optional(),
  workerModel: text.optional(),
  replay: text.optional(),
});

const Respond = z.object({ item: text, text: z.string().optional(), by: text.optional() });

const Resume = z.object({ limits: TaskLimits.nullish() });

/** A program in plain JavaScript may pass anything, so each call parses its arguments. */
export const callsOn = (shared: SharedSession, judge: Judge): Wire.Calls => ({
  connect: () => shared.use(async () => {}),

  async start(args) {
    const { app } = shared;
    const { task, cwd, id, labels, inputs, set, parentModel, workerModel, replay } = parseOrExplain(
      Start,
      args,
      "start()",
    );
    const flags = {
      set: Object.entries(set).map(([key, value]) => `${key}=${JSON.stringify(value)}`),
      given: inputs && { inputs, folder: cwd },
    };
    const loaded = await (typeof task === "string"
      ? loadTask(app, resolve(cwd, task), flags, judge)
      : loadTask(app, cwd, { ...flags, definition: task }, judge));
    const recording = replay === undefined ? undefined : await readRecording(resolve(cwd, replay));
    const choice = { parent: parentModel, worker: workerModel };
    const prepared = await prepareRun(app, loaded, { loaded: await app.loadConfig(), choice, labels, recording });
    return shared.launch((session) => startRun(session, prepared, { key: id }));
  },

  get: async ({ run }) => shared.withRun(parseOrExplain(text, run, "get()"), ({ id }) => id),
  show: ({ run: id }) => shared.withRun(id, (run) => run.summary()),

  result: ({ run: id }) =>
    shared.whenSettled(id, async (run) => {
      const { value, eachRecord = false } = (await readValue(run, judge)) ?? {};
      return { result: { ...run.summary(), value } as Library.Result, eachRecord };
    }),

  events: ({ run, after, wait }) => shared.use(({ bus }) => pageOfEvents(bus, run, after, wait)),

  cancel: ({ run: id }) =>
    shared.withRun(id, async (run) => {
      await cancelRun(run);
      return run.summary();
    }),

  async resume({ run: id, ...args }) {
    const { limits } = parseOrExplain(Resume, args);
    await shared.launch(async (session) => {
      const run = await getRun(session.bus, id);
      const obstacle = await resumeRun(session, run, { limits: withLimits(run.state.limits, limits ?? {}) });
      // A program may resume whatever it finds, and then ask for the result. So only a wish that is not met is an error.
      const isError = obstacle?.reason !== "over" && (limits || run.summary().status === "rejected");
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
