import { type Group, getGroup } from "@errand/app/group-state/group";
import { cancelGroup } from "@errand/app/groups/cancel";
import type { Driver } from "@errand/app/groups/driver";
import { groupResult } from "@errand/app/groups/result";
import { resumeGroup } from "@errand/app/groups/resume";
import { prepareGroup, startGroup } from "@errand/app/groups/start";
import { settledGroup, watchItems } from "@errand/app/groups/watch";
import { readValue } from "@errand/app/result";
import { getRun } from "@errand/app/run";
import type { Session } from "@errand/app/session";
import type { SharedSession } from "@errand/app/shared-session";
import type { Judge } from "@errand/checks";
import type { ItemResult } from "@errand/protocol";
import { parseOrExplain } from "@errand/task";
import pMap, { pMapIterable } from "p-map";
import type * as Wire from "../calls.ts";
import type * as Library from "../types/index.d.ts";
import { ResumeBatch, StartBatch, StartPipeline, settingsOf, Text } from "./arguments.ts";
import { unparsed } from "./values.ts";

const READING = { concurrency: 16 };

export type BatchCalls = Pick<
  Wire.Calls,
  Extract<keyof Wire.Calls, `${string}Batch` | `batch${string}` | "startPipeline">
>;

export function batchCalls(shared: SharedSession, judge: Judge): BatchCalls {
  const withGroup = <T>(id: string, work: (group: Group, session: Session) => Promise<T>): Promise<T> =>
    shared.use(async (session) => work(await getGroup(session.bus, id), session));

  async function withValue({ bus }: Group, item: ItemResult): Promise<Wire.Unparsed<Library.BatchItem>> {
    const run = item.status === "accepted" && item.id !== null && (await getRun(bus, item.id));
    return unparsed(item, run ? await readValue(run, judge) : undefined);
  }

  return {
    async startBatch(args) {
      const { task, each, merge, id, set, parentModel, workerModel, ...rest } = parseOrExplain(
        StartBatch,
        args,
        "startBatch()",
      );
      const [input, files] = Object.entries(each)[0] ?? ["", ""];
      const prepared = await prepareGroup(shared.app, {
        ...rest,
        ...(typeof task === "string" ? { task } : { task: rest.cwd, definition: task }),
        work: { each: typeof files === "string" ? `${input}=${files}` : { input, paths: files }, merge },
        key: id,
        set: settingsOf(set),
        choice: { parent: parentModel, worker: workerModel },
      });
      return shared.use(async (session) => leaveToStack((await startGroup(session, prepared)).driver));
    },

    async startPipeline(args) {
      const options = parseOrExplain(StartPipeline, args, "startPipeline()");
      const { id, set, inputs = {}, parentModel, workerModel, ...rest } = options;
      const prepared = await prepareGroup(shared.app, {
        ...rest,
        work: { stages: true },
        key: id,
        set: settingsOf(set),
        input: Object.entries(inputs).map((pair) => pair.join("=")),
        choice: { parent: parentModel, worker: workerModel },
      });
      return shared.use(async (session) => leaveToStack((await startGroup(session, prepared)).driver));
    },

    getBatch: async ({ batch }) => withGroup(parseOrExplain(Text, batch, "getBatch()"), async ({ id }) => id),
    showBatch: ({ batch }) => withGroup(batch, groupResult),

    batchResult: ({ batch }, { signal }) =>
      withGroup(batch, async (group) => {
        const summary = await settledGroup(group, signal);
        return { ...summary, runs: await pMap(summary.runs, (item) => withValue(group, item), { ...READING, signal }) };
      }),

    batchItems: ({ batch }, { signal, send }) =>
      withGroup(batch, async (group) => {
        for await (const item of pMapIterable(watchItems(group, signal), (one) => withValue(group, one), READING)) {
          signal.throwIfAborted();
          send(item);
        }
      }),

    cancelBatch: ({ batch }) => withGroup(batch, async (group) => (await cancelGroup(group)).summary),

    async resumeBatch({ batch, ...args }) {
      const { budget, concurrency, parentModel, workerModel } = parseOrExplain(ResumeBatch, args, "resume()");
      const choice = { parent: parentModel, worker: workerModel };
      // A batch stores its limits as they were written, with their units.
      const changes = { budget, concurrency, choice, set: settingsOf(args.limits ?? {}, "limits.") };
      await withGroup(batch, async (group, session) => leaveToStack(await resumeGroup(session, group, changes)));
    },
  };
}

/**
 * The stack drives a batch, so that the batch outlives the program. A batch that is over only writes its outputs again.
 * @returns the batch's id
 */
async function leaveToStack(driver: Driver): Promise<string> {
  await (driver.plan ? driver.detach() : driver.run());
  return driver.group.id;
}
