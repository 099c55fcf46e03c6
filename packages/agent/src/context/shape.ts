import { renderRequest } from "@errand/models";
import { billableBytes, type Transcript } from "@errand/protocol";
import type { Agent } from "../agent.ts";
import { systemPrompt } from "../prompts.ts";
import { account } from "./account.ts";
import { policyOf } from "./policies.ts";
import { propose, type Summarizer } from "./propose.ts";

/**
 * Has the agent's policy shape its next request, and restores what no cut may take.
 * @returns whether anything was cut
 */
export async function shapeContext(agent: Agent, overflow: boolean, write: Summarizer["write"]): Promise<boolean> {
  const { transcript, workspace, assignment, rules } = agent;
  const { model, context, summarizer } = assignment;
  const policy = policyOf(context, agent.run, (module) => workspace.blobs.get(module));
  const situation = { model, overflow, options: context.options, stepsLeft: agent.stepsLeft };
  const room = summarizer.contextWindow - summarizer.maxOutputTokens;
  const { tools, edit } = await propose(transcript, policy, situation, { room, write });

  const before = transcript.copy();
  // A turn that restated new rules can be cut like any other. A cut loses the cache anyway, so the rules move into the
  // system text.
  const system = edit?.cut && transcript.rules !== rules.revision ? systemPrompt(agent) : undefined;
  if (system || tools) {
    const revision = system ? rules.revision : transcript.rules;
    agent.note({
      type: "agent.prompted",
      system: system ?? transcript.system,
      tools: tools ?? transcript.tools,
      rules: revision,
    });
  }
  if (!edit) return false;

  const { cut, pieces, tokens, turns, masked } = edit;
  await workspace.write(masked.filter(([path]) => !workspace.refs.has(path)));
  const said = cut ? account(agent) : undefined;
  const bytes = (request: Pick<Transcript, "system" | "tools" | "turns">): number => {
    const { body, images } = renderRequest(model, { ...request, maxOutputTokens: 1 });
    return billableBytes({ bytes: body.length, images });
  };
  const added = Buffer.byteLength(JSON.stringify([pieces, system, tools]));
  agent.note({
    type: "context.edited",
    policy: context.policy,
    cut,
    pieces,
    account: said,
    changes: workspace.takeChanges(),
    tokens,
    shedBytes: Math.max(
      0,
      bytes(before) - bytes({ system: transcript.system, tools: transcript.tools, turns }) + added,
    ),
  });
  return cut;
}
