import { count, Grade } from "@errand/protocol";
import { z } from "zod";
import { ToolError } from "../errors.ts";
import { tool } from "./tool.ts";

const Reason = Grade.shape.reason.describe("the evidence or, for a failure, what is wrong and where");

export const verdict = tool({
  description: "Ends your work. Give one entry for each criterion, in the rubric's order.",
  parameters: z.object({ criteria: z.array(Grade.partial({ reason: true })) }),
  // A model is asked for its reason before its decision, but a decision with no reason is not worth another call.
  tailor: async () => ({
    parameters: z.object({ criteria: z.array(z.object({ reason: Reason, pass: z.boolean() })) }),
  }),
  async run({ criteria }, agent) {
    const wanted = agent.assignment.rubric?.criteria.length ?? 0;
    if (criteria.length !== wanted) {
      const given = count(criteria.length, "entry", "entries");
      throw new ToolError(
        `You gave ${given} for ${count(wanted, "criterion", "criteria")}. Give one for each, in order.`,
      );
    }
    agent.answer({ text: "Your verdict was delivered." });
    return agent.leave({ kind: "verdict", criteria: criteria.map(({ pass, reason = "" }) => ({ pass, reason })) });
  },
});
