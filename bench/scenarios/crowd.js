import { join } from "node:path";
import { Child } from "../child.js";
import { Stack } from "../contenders/stack.js";
import { statOf } from "../cpu.js";
import { median } from "../measure.js";
import { peakBytes } from "../memory.js";
import { marker, now, playName } from "../model/play.js";
import { duration, megabytes } from "../report.js";
import { FILE, reading, TEXT } from "../work.js";

const SHAPE = { agents: 10_000, steps: 5, delayMs: 20_000, hangAt: 0 };
const AGENTS_A_RUN = 100;
const WORKERS = 4;
const LISTEN_MS = 5000;
const SERVICES = ["worker", "host-guard", "nats"];

/** @typedef {{ at: number, cpuMs: Record<string, number>, bytes: Record<string, number> }} Reading by service */

/** @type {(value: number) => string} */
const whole = (value) => Math.round(value).toLocaleString("en");

/**
 * @param {{ service: string, pid: number }[]} processes
 * @returns {Reading}
 */
function read(processes) {
  const total = (of) =>
    Object.fromEntries(
      SERVICES.map((name) => [name, processes.reduce((sum, one) => sum + (one.service === name ? of(one.pid) : 0), 0)]),
    );
  return { at: now(), cpuMs: total((pid) => statOf(pid).ownMs), bytes: total(peakBytes) };
}

/**
 * @param {import("../model/play.js").Request[]} requests
 * @returns {number} the most that were open at once
 */
function peakOf(requests) {
  const changes = requests.flatMap(({ askedAt, answeredAt }) => [
    [askedAt, 1],
    [answeredAt, -1],
  ]);
  let [open, peak] = [0, 0];
  for (const [, change] of changes.sort(([a], [b]) => a - b)) {
    open += change;
    peak = Math.max(peak, open);
  }
  return peak;
}

/**
 * @param {import("../model/play.js").Request[]} requests
 * @returns {number[]} milliseconds from each reply to the same agent's next request, in rising order
 */
function gapsOf(requests) {
  return [...Map.groupBy(requests, ({ agent }) => agent).values()]
    .flatMap((own) => own.slice(1).map(({ askedAt }, index) => askedAt - own[index].answeredAt))
    .sort((a, b) => a - b);
}

/**
 * Starts the runs, whose parents each delegate to their share of the play's agents.
 * @param {import("../model/model.js").Model} model
 * @param {Stack} stack
 * @param {Child} client
 * @param {import("../model/play.js").Play} play
 * @returns {Promise<number>} the takeovers, once every run has ended
 */
async function runAll(model, stack, client, { parent: [{ calls }, last] }) {
  let takeovers = 0;
  const runs = Array.from({ length: SHAPE.agents / AGENTS_A_RUN }, (_, index) => {
    const share = calls.slice(index * AGENTS_A_RUN, (index + 1) * AGENTS_A_RUN);
    const play = { name: playName(), parent: [{ calls: share }, last] };
    const task = { name: "bench", goal: marker(play.name, "parent"), inputs: [FILE], context: { policy: "full" } };
    stack.write(`${play.name}.yaml`, JSON.stringify({ ...task, limits: { usd: 20, agents: AGENTS_A_RUN + 1 } }));
    return model.perform(play, async () => {
      const own = await client.call("run", `${play.name}.yaml`);
      takeovers += own;
    });
  });
  await Promise.all(runs);
  return takeovers;
}

/** @type {(setting: import("../measure.js").Setting) => Promise<import("../report.js").Row[]>} */
export async function crowd({ model }) {
  const { agents, steps, delayMs } = SHAPE;
  const play = reading(SHAPE);
  const stack = await Stack.start(model.url, { workers: WORKERS, concurrency: agents / WORKERS });
  stack.write(FILE, TEXT);
  const client = await Child.bundled(join(import.meta.dirname, "crowd-client.js"), stack);
  let [idle, gathered, released, ended, traffic, takeovers, requests] = [];
  try {
    const processes = await stack.command("ps");
    requests = await model.perform(play, async () => {
      idle = read(processes);
      const running = runAll(model, stack, client, play);
      await Promise.race([model.allHung(play), running]);
      gathered = read(processes);
      console.error(`  all ${agents} are waiting after ${duration(gathered.at - idle.at)}`);
      traffic = await client.call("liveness", LISTEN_MS);
      released = read(processes);
      await model.release(play);
      takeovers = await running;
      ended = read(processes);
    });
  } finally {
    await client.kill();
    await stack.close();
  }

  const row = (figure, errand, target, isMet) => ({ figure, cells: { errand }, target, isMet });
  const byService = (show) => SERVICES.map((name) => `${name} ${show(name)}`).join(", ");
  const cpu = (from, to, shares) =>
    byService((name) => `${((to.cpuMs[name] - from.cpuMs[name]) / shares).toFixed(2)} ms`);
  const answered = requests.filter(({ answeredAt }) => answeredAt);
  const [peak, gaps, repeated] = [peakOf(answered), gapsOf(answered), requests.length - agents * steps];
  const pace = (1000 * agents * steps) / (ended.at - released.at);
  const perSecond = (amount) => whole((1000 * amount) / LISTEN_MS);
  return [
    row("Model requests open at once", whole(peak), whole(agents), peak >= agents),
    row("Takeovers; repeated requests", `${takeovers}; ${repeated}`, "0; 0", takeovers + repeated === 0),
    row(`Time to start ${whole(agents)} agents`, duration(gathered.at - idle.at)),
    row(`Steps a second, where the model allows ${whole((1000 * agents) / delayMs)}`, whole(pace)),
    row(
      "From a reply to the next request: median; 99th percentile",
      `${duration(median(gaps))}; ${duration(gaps[Math.floor(0.99 * gaps.length)])}`,
    ),
    row("CPU to start an agent", cpu(idle, gathered, agents)),
    row("CPU for each step", cpu(released, ended, agents * steps)),
    row("CPU for each second while all agents wait", cpu(gathered, released, (released.at - gathered.at) / 1000)),
    row(
      "Peak memory for each agent",
      byService((name) => `${whole((ended.bytes[name] - idle.bytes[name]) / agents / 1000)} KB`),
    ),
    row(
      "Peak memory",
      byService((name) => megabytes(ended.bytes[name])),
    ),
    row(
      `Liveness traffic each second, with ${WORKERS} worker processes`,
      `${perSecond(traffic.messages)} messages, ${perSecond(traffic.bytes)} bytes`,
    ),
  ];
}
