import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connect } from "../../packages/sdk/src/errand.js";
import { Stack } from "../contenders/stack.js";
import { spoilBrief, spoilCode, spoilInvoices } from "./spoiling.js";

const EXAMPLES = fileURLToPath(new URL("../../examples", import.meta.url));

const JOBS = {
  invoices: { file: "invoices.json", format: "json", set: { "output.file": "invoices.json" }, spoil: spoilInvoices },
  brief: { file: "brief.md", spoil: spoilBrief },
  "fix-tests": { file: "changes.patch", spoil: spoilCode },
};

/**
 * Replays each example, spoils its accepted output, and counts the wrong outputs that the example's checks refuse.
 * @param {import("../measure.js").Setting} setting
 * @returns {Promise<import("../report.js").Row[]>}
 */
export async function mistakes({ model }) {
  const stack = await Stack.start(model.url);
  const errand = await connect({ home: stack.home, config: join(stack.folder, "errand.yaml") });
  const rows = [];
  try {
    for (const [name, { file, format, set, spoil }] of Object.entries(JOBS)) {
      const task = join(EXAMPLES, name);
      const run = await errand.start(task, { replay: join(task, "recording.json") });
      const right = `${Buffer.from(await run.output({ format }))}`;
      const passes = async (text) => {
        stack.write(file, text);
        return (await errand.check(task, { output: join(stack.folder, file), set })).ok;
      };
      if (!(await passes(right))) throw new Error(`The right output of ${name} is refused.`);
      for (const [kind, outputs] of Object.entries(spoil(right, task))) {
        let caught = 0;
        for (const output of outputs) {
          if (output === right) throw new Error(`A mistake of the kind "${kind}" changes nothing.`);
          if (!(await passes(output))) caught++;
        }
        rows.push({ figure: `Caught in ${name}: ${kind}`, cells: { errand: `${caught} of ${outputs.length}` } });
      }
    }
    return rows;
  } finally {
    await errand.close();
    await stack.close();
  }
}
