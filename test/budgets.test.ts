import { expect, test } from "vitest";
import { startFleet } from "./support/fleet.ts";
import { call, FLAT, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const RUNS = 50;
const CALL_USD = 0.003;
/** More than one call can cost: its output cap at the strong model's price, and its input. */
const RESERVED_USD = 0.1;

test.each([
  ["a batch's", {}, { batch: { id: "batch-1", nanos: 0.9e9 } }],
  ["a day's", { budget: { day: 0.9 } }, {}],
])(
  "%s budget holds, and is used, with 50 runs at once on two guards of which one is killed",
  async (_, config, options) => {
    const fleet = await startFleet({
      config,
      script() {
        if (fleet.server.requests.length === 60) guards[0].kill();
        return { calls: [call("list_files")], usage: FLAT };
      },
    });
    const guards = await fleet.serveAll("host-guard", "host-guard", "parent");
    const runs = await Promise.all(
      Array.from({ length: RUNS }, () => fleet.run({ strategy: "solo", limits: { steps: 500 } }, {}, options)),
    );
    const ended = await Promise.all(runs.map(({ done }) => done()));

    expect(new Set(ended.map(({ status, reason }) => `${status} ${reason}`))).toEqual(new Set(["stopped budget"]));
    const billed = ended.reduce((sum, { usd, unconfirmedUsd }) => sum + usd + unconfirmedUsd, 0);
    expect(fleet.server.requests.length * CALL_USD).toBeLessThanOrEqual(billed + 1e-9);
    // Runs that are under way at midnight UTC have two days' budgets.
    const days = options.batch
      ? 1
      : new Set([ended[0].startedAt, new Date().toISOString()].map((at) => at.slice(0, 10))).size;
    expect(billed).toBeLessThanOrEqual(0.9 * days);
    expect(billed).toBeGreaterThan(0.9 - RESERVED_USD);
  },
);

test("a day's budget counts what was spent before it was set, and a resume takes the new one", async () => {
  const script = steps({ strong: [{ text: "Bye.", usage: { uncachedInput: 1000, output: 8000 } }] });
  await (await project({ script })).run();
  const { json } = await (await project({ script, config: { budget: { day: 0.15 } } })).run();
  expect(json).toMatchObject({
    status: "stopped",
    reason: "budget",
    usd: 0,
    detail: expect.stringMatching(/\$0.0680 of the day's.*budget.day/),
  });
  const raised = await project({ config: { budget: { day: 1 } } });
  expect((await raised.errand("resume", json.id, "--json")).json.status).toBe("unchecked");
});
