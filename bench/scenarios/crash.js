import { byName, sampleInTurn, time, WARM_UP, withContenders } from "../measure.js";
import { compared, duration } from "../report.js";
import { reading } from "../work.js";

const SHAPE = { agents: 20, steps: 7, hangAt: 5 };

/**
 * Kills the agents' process while each waits for a reply.
 * @param {import("../model/model.js").Model} model
 * @param {import("../contenders/index.js").Contender} contender
 * @returns {Promise<number>} milliseconds until the last of them has asked again
 */
async function recover(model, contender) {
  const play = reading(SHAPE);
  let killedAt = 0;
  const requests = await model.perform(play, async () => {
    const running = contender.run(play);
    await Promise.race([model.allHung(play), running]);
    killedAt = await contender.crash(play, running, () => time(model, contender, WARM_UP));
  });
  const byAgent = Map.groupBy(
    requests.filter(({ askedAt }) => askedAt > killedAt),
    ({ agent }) => agent,
  );
  if (byAgent.size < SHAPE.agents) throw new Error("Some agents went on before the kill.");
  return Math.max(...byAgent.values().map(([first]) => first.askedAt)) - killedAt;
}

/** @type {(setting: import("../measure.js").Setting) => Promise<import("../report.js").Row[]>} */
export async function crash({ model, names, repeat }) {
  const durable = names.filter((name) => name !== "bare");
  const times = await sampleInTurn(durable, repeat, (name) =>
    withContenders([name], byName(model), (contenders) => recover(model, contenders[name])),
  );
  const row = compared(`From kill -9 to all ${SHAPE.agents} agents moving again`, times, duration, 0.2, "dbos");
  return [{ ...row, target: `${row.target} DBOS's` }];
}
