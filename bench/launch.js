// Runs the benchmark after the same set-up as the command itself, so every contender has the same Node.
import { delimiter, dirname, join } from "node:path";
import { launch, prepare, ROOT } from "../packages/launcher/src/launch.js";

await launch(async () => {
  const { node, built } = await prepare();
  const PATH = [dirname(node), process.env.PATH].join(delimiter);
  return {
    command: node,
    args: [join(ROOT, "bench", "main.js"), ...process.argv.slice(2)],
    env: { PATH, ERRAND_BUILD: built },
  };
});
