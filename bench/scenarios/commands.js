import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "../child.js";
import { openErrand } from "../contenders/errand.js";
import { median, sampleInTurn, time, WARM_UP } from "../measure.js";
import { now } from "../model/play.js";
import { duration, multiple } from "../report.js";

const COMMAND = fileURLToPath(new URL("../../bin/errand.js", import.meta.url));
const FLOOR = "libraries.mjs";
const COMMANDS = {
  "`errand runs` on a running stack": { args: [COMMAND, "runs"], most: 3 },
  "`errand check` of a small task": { args: [COMMAND, "check", "books"], most: 4 },
  "A bundle that only loads the libraries of `errand runs`": { args: [FLOOR] },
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
    const { cwd, env } = errand.stack.processOptions;
    // The command turns on the compile cache by itself.
    const cached = { ...env, NODE_COMPILE_CACHE: join(cwd, "compiled") };
    const run = (args) => {
      const began = now();
      execFileSync(process.execPath, args, { cwd, env: args[0] === FLOOR ? cached : env, stdio: "ignore" });
      return now() - began;
    };
    run([COMMAND, "init", "books"]);
    await bundle(fileURLToPath(new URL("libraries.js", import.meta.url)), errand.stack.folder);
    // The first use of a command fills Node's compile cache.
    for (const { args } of Object.values(COMMANDS)) run(args);
    const { node, ...own } = await sampleInTurn(Object.keys(COMMANDS), repeat, (name) => run(COMMANDS[name].args));
    return Object.entries(own).map(([name, samples]) => {
      const { most } = COMMANDS[name];
      const row = { figure: `${name}, against \`node -e 0\``, cells: { errand: multiple(samples, node, duration) } };
      return most ? { ...row, target: `at most ${most}×`, isMet: median(samples) <= most * median(node) } : row;
    });
  } finally {
    await errand.close();
  }
}
