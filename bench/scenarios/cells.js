import { Stack } from "../contenders/stack.js";
import { median } from "../measure.js";
import { calling, marker, playName } from "../model/play.js";
import { duration } from "../report.js";

const CELLS = 60;
const INPUT_BYTES = 50e6;
const MOST_MS = 20;

/** The first cell parses the input. The others only look at the variable, so their time is all errand's. */
const CODE = {
  javascript: ['const lines = fs.readFileSync("big.txt", "utf8").split("\\n")', "lines.length"],
  python: ['lines = open("big.txt").read().split("\\n")', "len(lines)"],
};

/** @type {(setting: import("../measure.js").Setting) => Promise<import("../report.js").Row[]>} */
export async function cells({ model }) {
  const stack = await Stack.start(model.url);
  const line = `${"x".repeat(99)}\n`;
  const lines = INPUT_BYTES / line.length;
  stack.write("big.txt", line.repeat(lines));
  const rows = [];
  try {
    for (const [language, [parse, look]] of Object.entries(CODE)) {
      const name = playName();
      const cell = (code, expect) => calling("run_code", { code, language, session: true }, expect);
      const warm = Array.from({ length: CELLS }, () => cell(look, `${lines + 1}`));
      const agent = [cell(parse), cell(look), ...warm, { text: "Done." }];
      const task = { goal: marker(name, 0), strategy: "recursive", inputs: ["big.txt"] };
      const requests = await model.perform({ name, parent: [], agent, agents: 1 }, () => stack.run(task));
      // From the model's reply to its next request, so this includes journalling the reply and reserving again.
      const [cold, ...gaps] = requests.slice(1).map(({ askedAt }, index) => askedAt - requests[index].answeredAt);
      rows.push({
        figure: `A step with a warm cell in ${language}, with 50 MB in a variable (and the first cell, which parses it)`,
        cells: { errand: `${duration(median(gaps))} (${duration(cold)})` },
        target: `at most ${MOST_MS} ms`,
        isMet: median(gaps) <= MOST_MS,
      });
    }
  } finally {
    await stack.close();
  }
  return rows;
}
