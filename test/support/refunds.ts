import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { call, DONE, steps } from "./project.ts";

export const SHOP = `import { appendFileSync } from "node:fs";
import { tool } from "errand";
export const refund = tool({
  inputSchema: { type: "object" },
  execute: ({ usd }) => (appendFileSync(new URL("ledger", import.meta.url), usd + "\\n"), "Refunded " + usd),
});`;

/** A run that waits for the approval of a refund of each amount, each asked for by a worker of its own. */
export async function waitingRefunds(project, ...amounts) {
  const made = await project({
    task: { tools: ["shop"] },
    config: { tools: { shop: { module: "./shop.ts" } } },
    files: { "shop.ts": SHOP },
    script: steps({
      strong: [
        amounts.map((usd) => call("delegate", { task: `Refund USD ${usd}`, tools: ["refund"] })),
        { text: "Bye." },
      ],
      cheap: [({ first }) => [call("refund", { usd: Number(first.match(/USD (\d+)/)[1]) })], DONE],
    }),
  });
  const { id, inbox } = (await made.run()).json;
  const ledger = join(made.folder, "ledger");
  return {
    ...made,
    id,
    inbox,
    /** What has been paid, once the run has gone as far as it can. */
    async paid() {
      await made.errand("resume", id);
      return existsSync(ledger) ? readFileSync(ledger, "utf8").trim().split("\n").map(Number) : [];
    },
  };
}
