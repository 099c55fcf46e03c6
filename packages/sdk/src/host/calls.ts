import { resolve } from "node:path";
import { explain, type Library, readRecording, type Wire } from "@errand/client";
import { Labels, summarize, UsageError } from "@errand/protocol";
import { z } from "zod";
import { whoAmI } from "../commands/inbox.ts";
import { pageOfEvents } from "./events.ts";
import type { Runs } from "./runs.ts";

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

/** A program in plain JavaScript may pass anything. */
function parse<T>(method: string, schema: z.ZodType<T>, args: unknown): T {
  const parsed = explain(schema, args);
  if ("value" in parsed) return parsed.value;
  const lines = parsed.problems.map(({ at, message }) => [`${method}()`, at.join("."), message].filter(Boolean));
  throw new UsageError(lines.map((parts) => parts.join(": ")).join("\n"));
}

export const callsOn = (runs: Runs): Wire.Calls => ({
  connect: () => runs.sessions.use(async () => {}),

  async start(order) {
    const { task, cwd, id, labels, inputs, set, parentModel, workerModel, replay } = parse("start", Start, order);
    const flags = {
      set: Object.entries(set).map(([key, value]) => `${key}=${JSON.stringify(value)}`),
      given: inputs && { inputs, folder: cwd },
    };
    const loaded = await (typeof task === "string"
      ? runs.load(resolve(cwd, task), flags)
      : runs.load(cwd, { ...flags, definition: task }));
    const recording = replay === undefined ? undefined : await readRecording(resolve(cwd, replay));
    return runs.start(loaded, { choice: { parent: parentModel, worker: workerModel }, labels, recording }, id);
  },

  get: async ({ run }) => runs.withRun(parse("get", text, run), ({ id }) => id),
  show: ({ run }) => runs.withRun(run, ({ state }) => summarize(state, Date.now())),

  result: ({ run: id }) =>
    runs.whenSettled(id, async (run) => {
      const { value, eachRecord = false } = (await runs.valueOf(run)) ?? {};
      return { result: { ...summarize(run.state, Date.now()), value } as Library.Result, eachRecord };
    }),

  events: ({ run, after, wait }) => runs.sessions.use(({ bus }) => pageOfEvents(bus, run, after, wait)),

  cancel: ({ run: id }) =>
    runs.withRun(id, async (run) => {
      await run.cancel();
      await run.settled();
      return summarize(run.state, Date.now());
    }),

  resume: ({ run, limits }) => runs.resume(run, limits),
  inbox: () => runs.sessions.use(({ client }) => client.inbox()),

  async respond({ verb, ...args }) {
    const { item, text, by = whoAmI() } = parse(verb, Respond, args);
    if (verb === "answer" && !text?.trim()) throw new UsageError("answer(): the text is blank. Give one, or deny().");
    await runs.respond(item, { verb, text, by });
  },
});
