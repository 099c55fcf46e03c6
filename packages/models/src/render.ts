import type { Model, ModelRequest } from "@errand/protocol";
import { anthropicRequest } from "./anthropic/request.ts";
import { chatRequest } from "./chat/request.ts";
import { legalHistory } from "./history.ts";
import { wellFormed } from "./json.ts";
import { responsesRequest } from "./responses/request.ts";

const RENDERERS = { anthropic: anthropicRequest, openai: responsesRequest, "openai-compatible": chatRequest };

/** The exact JSON body for this model's API. Pure and deterministic; loads no SDK. */
export function renderRequest(model: Model, request: ModelRequest): Record<string, unknown> {
  return wellFormed(RENDERERS[model.provider](model, request, legalHistory(model.provider, request.turns)));
}
