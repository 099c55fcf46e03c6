// A user's program, which test/install.test.ts type-checks against the installed package.
import { type ContextPolicy, connect, type Task, tool } from "errand";
import { z } from "zod";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
const is =
  <Wanted>() =>
  <Given>(value: Given, _same: Same<Given, Wanted>): Given =>
    value;

const Job = z.object({ title: z.string(), pay: z.string().transform(Number) });
type Job = { title: string; pay: number };

export async function values(task: Task): Promise<void> {
  await using errand = await connect({ home: "home" });
  const goal = "List the jobs.";
  const checks = [{ unique: "title" }, { grounded: ["title"] }];

  const run = await errand.start({ goal, output: { file: "a.json", schema: z.array(Job), checks } }, { id: "a" });
  const result = await run.result({ signal: AbortSignal.timeout(1) });
  if (result.status === "accepted") is<Job[]>()(result.value, true);
  else is<undefined>()(result.value, true);
  for await (const event of run.events()) if (event.type === "charged") is<number>()(event.usd, true);

  const rows = await (await errand.start({ goal, output: { file: "a.csv", schema: Job } })).result();
  is<Job[] | undefined>()(rows.value, true);
  const plain = await (await errand.start({ goal, output: { file: "a.json", schema: { type: "array" } } })).result();
  is<unknown>()(plain.value, true);
  await errand.start(task);
  await errand.start("tasks/jobs", { inputs: { "page.html": { content: "" } } });
  // @ts-expect-error a task has a goal
  await errand.start({ output: { file: "a.json" } });
  // @ts-expect-error a misspelt key
  await errand.start({ goal, limits: { usd: 1, step: 2 } });
}

export async function batches(): Promise<void> {
  await using errand = await connect();
  const each = { "page.html": "pages/*.html" };
  const batch = await errand.startBatch({ goal: "List.", output: { file: "a.csv", schema: Job } }, { each, budget: 5 });
  for await (const item of batch.items()) if (item.status === "accepted") is<Job[]>()(item.value, true);
  for (const { value } of (await batch.result()).runs) is<Job[] | undefined>()(value, true);
  for (const { usd } of await errand.list({ batch: batch.id, status: "accepted" })) is<number>()(usd, true);
  // @ts-expect-error a batch has items
  await errand.startBatch("tasks/jobs", { budget: 5 });
}

export const hire = tool({
  inputSchema: Job,
  needsApproval: ({ pay }, { calls }) => is<Job[]>()(calls, true).length > pay,
  execute: (args, { signal }) => [is<Job>()(args, true), signal.aborted],
});
export const greet = tool({ inputSchema: { type: "object" }, execute: ({ name }) => `Hello, ${name}` });

export const policy: ContextPolicy = async ({ turns, summarize }) =>
  turns.length > 9 ? { turns: [await summarize(turns)] } : undefined;
