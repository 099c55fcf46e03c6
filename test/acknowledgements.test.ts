import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { permissionsOf } from "../packages/bus/src/index.ts";
import { findNatsServer } from "../packages/launcher/src/index.js";
import { STREAMS } from "../packages/protocol/src/index.ts";
import { startFleet } from "./support/fleet.ts";
import { ANSWER, ANSWER_TASK, call, DONE, steps } from "./support/project.ts";

const mayPublish = (role, subject) =>
  permissionsOf(role).publish.some((grant) =>
    new RegExp(`^${grant.replace(/[$.]/g, "\\$&").replaceAll("*", "[^.]+").replace(">", ".+")}$`).test(subject),
  );

test.each(["$JS.ACK", "$JS.ACK._.HASH"])("each role acknowledges its own queue alone, under %s", (prefix) => {
  const queues = { parent: STREAMS.parents, worker: STREAMS.workers, validator: STREAMS.candidates };
  for (const [owner, { name }] of Object.entries(queues)) {
    expect(Object.keys(queues).filter((role) => mayPublish(role, `${prefix}.${name}.all.1.2.3.4.0`))).toEqual([owner]);
  }
});

const isRecent = Number(/v2\.(\d+)/.exec(execFileSync(await findNatsServer(), ["--version"]))?.[1]) >= 15;
if (!isRecent) console.warn("Skipping the test of js_ack_fc_v2: it needs NATS 2.15, named in ERRAND_NATS_SERVER.");

test.runIf(isRecent)("a server with js_ack_fc_v2 denies no acknowledgement", async () => {
  const script = steps({ strong: [[call("delegate", { task: "Look." })], ANSWER], cheap: [DONE] });
  const fleet = await startFleet({ script, natsConfig: "feature_flags { js_ack_fc_v2: true }" });
  await fleet.serveAll("host-guard", "parent", "worker", "validator");
  expect((await (await fleet.run(ANSWER_TASK)).done()).status).toBe("accepted");
  expect(fleet.nats[0].lines.filter((line) => line.includes("Violation"))).toEqual([]);
});
