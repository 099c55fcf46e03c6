import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { openErrand } from "../contenders/errand.js";
import { median, sampleInTurn, time, WARM_UP } from "../measure.js";
import { now } from "../model/play.js";
import { duration, multiple } from "../report.js";

const COMMAND = fileURLToPath(new URL("../../bin/errand.js", import.meta.url));
const COMMANDS = {
  "`errand runs` on a running stack": { args: [COMMAND, "runs"], most: 3 },
  "`errand check` of a small task": { args: [COMMAND, "check", "books"], most: 4 },
  node: { args: ["-e", "0"] },
};

/**
 * How long a short command takes, against a Node that does nothing.
 * @param {import("../measure.js").Setting} setting
 * @returns {Promise<import("../report.js").Row[]>}
 */
export async function commands({ model, repeat }) {
  const errand = await openErrand(model.url);
  try {
    await time(model, errand, WARM_UP);
    const run = (args) => {
      const began = now();
      execFileSync(process.execPath, args, { ...errand.stack.processOptions, stdio: "ignore" });
      return now() - began;
    };
    run([COMMAND, "init", "books"]);
    // The first use of a command fills Node's compile cache.
    for (const { args } of Object.values(COMMANDS)) run(args);
    const { node, ...own } = await sampleInTurn(Object.keys(COMMANDS), repeat, (name) => run(COMMANDS[name].args));
    return Object.entries(own).map(([name, samples]) => ({
      figure: `${name}, against \`node -e 0\``,
      cells: { errand: multiple(samples, node, duration) },
      target: `at most ${COMMANDS[name].most}×`,
      isMet: median(samples) <= COMMANDS[name].most * median(node),
    }));
  } finally {
    await errand.close();
  }
}
