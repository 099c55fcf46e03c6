import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { askGuard, LeaseOwner } from "../packages/bus/src/index.ts";
import { SUBJECTS } from "../packages/protocol/src/index.ts";
import { startFleet, startLink } from "./support/fleet.ts";
import { gate } from "./support/project.ts";

const EVENTUALLY = { timeout: 60_000 };
const PINGS = SUBJECTS.leaseOwner("*", "ping");

const takenOver = async ({ handle }) =>
  (await Array.fromAsync(handle.events())).flatMap(({ why, ticket }) => (why === "lost" ? ticket : []));

/** Waits for ten pings in a row that name no lease and come from one guard. */
async function steadyPings(bus) {
  let [sender, inARow] = ["", 0];
  for await (const ping of bus.nats.subscribe(PINGS)) {
    const inbox = ping.reply.replace(/\.[^.]+$/, "");
    inARow = inbox === sender && ping.string() === "?" ? inARow + 1 : 0;
    sender = inbox;
    if (inARow === 10) return ping.subject;
  }
}

async function heldFleet() {
  const held = gate();
  const fleet = await startFleet({ script: () => held.pass().then(() => ({ text: "Bye." })) });
  return { fleet, held };
}

test("one of two guards pings a process, with no list of its agents, and both notice its death", async () => {
  const { fleet, held } = await heldFleet();
  const [parent] = await fleet.serveAll("parent", "host-guard", "host-guard");
  const runs = await Promise.all(Array.from({ length: 16 }, () => fleet.run({})));
  await vi.waitFor(() => expect(fleet.server.requests).toHaveLength(16), EVENTUALLY);
  const subject = await steadyPings(await fleet.connectAs("parent"));
  const { nats } = await fleet.connectAs("host-guard");
  expect((await nats.request(subject, "?", EVENTUALLY)).json().tickets).toEqual([]);
  // This is how an older guard asks.
  expect((await nats.request(subject, "", EVENTUALLY)).json().tickets).toHaveLength(16);

  await parent.kill();
  held.open();
  await parent.start().ready;
  for (const run of runs) {
    expect((await run.done()).status).toBe("unchecked");
    expect(await takenOver(run)).toHaveLength(1);
  }
});

test("a live process loses a lease that it never had or has dropped, and keeps a lease while it computes", async () => {
  const { fleet } = await heldFleet();
  await fleet.serveAll("host-guard");
  const [run, bus] = await Promise.all([fleet.run({}), fleet.connectAs("parent")]);
  const owner = new LeaseOwner(bus);
  const queued = { run: run.handle.id, agent: [...run.handle.state.agents.keys()][0] };
  const claim = (ticket) =>
    askGuard(bus, queued.run, "claim", { agent: queued.agent, holder: owner.id, ticket, insist: true });

  await claim("unknown");
  await vi.waitFor(async () => expect(await takenOver(run)).toEqual(["unknown"]), EVENTUALLY);

  const dropped = await owner.hold(queued, async (ticket) => {
    await claim(ticket);
    await steadyPings(bus);
    // A process that is computing may be silent for longer than a frozen process may.
    const until = Date.now() + (process.platform === "linux" ? 7500 : 0);
    while (Date.now() < until);
    await steadyPings(bus);
    expect(await takenOver(run)).toEqual(["unknown"]);
    return ticket;
  });
  await vi.waitFor(async () => expect(await takenOver(run)).toEqual(["unknown", dropped]), EVENTUALLY);
});

test("a process keeps its agent through a reconnect and through a stall", async () => {
  const { fleet, held } = await heldFleet();
  const link = await startLink(fleet.nats[0].port, fleet.closers);
  const [parent] = await Promise.all([fleet.serve("parent", { via: link.url }).ready, fleet.serveAll("host-guard")]);
  const [run, bus] = await Promise.all([fleet.run({}), fleet.connectAs("parent")]);
  await steadyPings(bus);
  await bus.close();

  // The pauses are the faults' own lengths.
  link.cut();
  await sleep(500);
  link.isCut = false;
  await steadyPings(await fleet.connectAs("parent"));
  parent.child.kill("SIGSTOP");
  await sleep(2000);
  parent.child.kill("SIGCONT");

  held.open();
  expect(await run.done()).toMatchObject({ status: "unchecked", unconfirmedUsd: 0 });
  expect(await takenOver(run)).toEqual([]);
});
