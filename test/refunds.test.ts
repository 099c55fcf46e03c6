import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { inboxOf } from "../packages/protocol/src/index.ts";
import { dice, SEED } from "./support/dice.ts";
import { startFleet } from "./support/fleet.ts";
import { call, DONE, FLAT, writeFiles } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const KILLS = Number(process.env.ERRAND_TEST_FAULTS ?? (QUICK ? 6 : 25));
const RUNS_AT_ONCE = 3;

const SHOP = `
import { tool } from "errand";
const bank = (path, body) => fetch(process.env.BANK + path, { method: "POST", body: JSON.stringify({ ...body, pid: process.pid }) });
export const refund = tool({
  inputSchema: { type: "object", properties: { order: { type: "integer" } } },
  async execute(args) {
    for (const path of ["/before", "/pay", "/after"]) await bank(path, args);
    return "paid";
  },
});`;

function play({ model, first, step }) {
  const order = Number(first.match(/order (\d+)/)[1]);
  if (model === "cheap") return { calls: step === 1 ? [call("refund", { order })] : DONE };
  return step === 1 ? { calls: [call("delegate", { task: `order ${order}` })] } : { text: "Done." };
}

test(`through ${KILLS} kills around a refund, none is paid twice or without approval (seed ${SEED})`, {
  timeout: 180_000 + 5000 * KILLS,
}, async () => {
  const roll = dice(SEED);
  const fleet = await startFleet({
    script: (request) => ({ ...play(request), usage: FLAT }),
    config: { tools: { shop: { module: "shop.js" } } },
  });
  writeFiles(fleet.folder, { "shop.js": SHOP });

  const [approved, paid, unapproved, restarts] = [new Set(), [], [], new Map()];
  let kills = 0;
  /** Every so often, at a point around a refund, kills the tool's process, one other, or all of them. */
  function perhapsKill(toolPid) {
    if (kills >= KILLS || restarts.size > 0 || roll(3) > 0) return;
    kills++;
    const choice = roll(victims.length + 2);
    if (choice === victims.length && toolPid) return process.kill(toolPid, "SIGKILL");
    for (const kept of choice < victims.length ? [victims[choice]] : new Set(victims)) {
      restarts.set(
        kept,
        kept
          .kill()
          .then(() => kept.start().ready)
          .finally(() => restarts.delete(kept)),
      );
    }
  }

  const bank = createServer(async (request, response) => {
    const { order, pid } = await json(request).catch(() => ({}));
    if (order && request.url === "/pay") (approved.has(order) ? paid : unapproved).push(order);
    perhapsKill(pid);
    response.end();
  });
  await once(bank.listen(0, "127.0.0.1"), "listening");
  fleet.closers.push(() => bank.close());
  const more = { BANK: `http://127.0.0.1:${bank.address().port}` };
  const guard = fleet.serve("host-guard", { more });
  const victims = [fleet.nats[0], guard, guard, fleet.serve("parent"), fleet.serve("worker")];
  await Promise.all(victims.map(({ ready }) => ready));

  const told = new Map();
  async function serveOrder(order) {
    const { handle, done } = await fleet.run({ goal: `order ${order}`, tools: ["shop"] });
    let approvals = 0;
    while ((await done()).status === "waiting") {
      const [{ id, kind }] = inboxOf(handle.state);
      if (kind === "approval") approvals++;
      // A person who approves whatever is put to them, but for every fourth refund.
      const verb = order % 4 === 0 ? "deny" : "approve";
      if (verb === "approve") approved.add(order);
      const responded = handle.respond(id, { verb, by: "test" });
      // The pause is the kill's distance from the response.
      await sleep(roll(15));
      perhapsKill();
      await responded;
    }
    expect([(await done()).status, approvals]).toEqual(["unchecked", 1]);
    const result = (await Array.fromAsync(handle.events())).find(
      ({ type, agent }) => type === "tool.answered" && agent === "w1",
    );
    told.set(order, result.result.text);
  }
  let orders = 0;
  const keepServing = async () => {
    while (kills < KILLS) await serveOrder(++orders);
  };
  await Promise.all(Array.from({ length: RUNS_AT_ONCE }, keepServing));
  await Promise.all(restarts.values());

  expect(unapproved).toEqual([]);
  expect(paid).toEqual([...new Set(paid)]);
  for (const [order, text] of told) {
    if (text === "paid") expect(paid).toContain(order);
    else if (!/cut off/.test(text)) expect(paid, text).not.toContain(order);
  }
  const doubts = [...told.values()].filter((text) => /cut off/.test(text)).length;
  console.log(`${kills} kills, ${orders} orders, ${paid.length} paid, ${doubts} put to a person as cut off`);
});
