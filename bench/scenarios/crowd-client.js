// Starts and follows the crowd's runs from one process, and listens to the bus. It is bundled before it runs.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { submitRun } from "../../packages/app/src/start.ts";
import { Bus } from "../../packages/bus/src/index.ts";
import { SUBJECTS } from "../../packages/protocol/src/index.ts";
import { Home } from "../../packages/stack/src/home.ts";
import { LoadedTask, readConfig } from "../../packages/task/src/index.ts";
import { answer, settingsOfChild } from "../child.js";

const { folder, home } = settingsOfChild();
const connectAs = (role) => Bus.connect(new Home(home).address(role), role);
const bus = await connectAs("client");
const { config } = await readConfig(join(folder, "errand.yaml"));

/**
 * @param {string} path the task's
 * @returns {Promise<number>} how many times an agent of the run was taken over
 */
async function run(path) {
  const handle = await submitRun(bus, await LoadedTask.load(join(folder, path)), { labels: {}, config, choice: {} });
  let takeovers = 0;
  await handle.settled(({ events }) => {
    takeovers += events.filter(({ why }) => why === "lost").length;
  });
  const { ending } = handle.state.ended;
  if (ending.status !== "unchecked") throw new Error(`A run ended as ${JSON.stringify(ending)}.`);
  return takeovers;
}

/**
 * @param {number} ms
 * @returns {Promise<{ messages: number, bytes: number }>} the pings, their answers and the guards' heartbeats
 */
async function liveness(ms) {
  const [worker, guard] = await Promise.all(["worker", "host-guard"].map(connectAs));
  const heard = { messages: 0, bytes: 0 };
  const replies = new Set();
  const count = ({ data, reply }) => {
    heard.messages++;
    heard.bytes += data.length;
    replies.add(reply);
  };
  const answers = [];
  worker.nats.subscribe(SUBJECTS.leaseOwner("*", "ping"), { callback: (_, ping) => count(ping) });
  guard.nats.subscribe(SUBJECTS.guards, { callback: (_, heartbeat) => count(heartbeat) });
  guard.nats.subscribe(`${SUBJECTS.inbox("host-guard")}.>`, { callback: (_, message) => answers.push(message) });
  await sleep(ms);
  await Promise.all([worker.close(), guard.close()]);
  answers.filter(({ subject }) => replies.has(subject)).forEach(count);
  return heard;
}

answer({ run, liveness });
