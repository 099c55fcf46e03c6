import type { Model, ModelRequest } from "@errand/protocol";
import { anthropicRequest } from "./anthropic/request.ts";
import { chatRequest } from "./chat/request.ts";
import { legalHistory } from "./history.ts";
import { merged, wellFormed } from "./json.ts";
import { LATEST_LAYOUT, type Layout } from "./layout.ts";
import { responsesRequest } from "./responses/request.ts";

const RENDERERS = { anthropic: anthropicRequest, openai: responsesRequest, "openai-compatible": chatRequest };

/** A request as it goes over the wire. */
export interface Rendered {
  body: Buffer;
  /** The request's output cap. */
  cap: number;
}

/** The exact JSON body for this model's API. Pure and deterministic; loads no SDK. */
export function renderRequest(model: Model, request: ModelRequest, layout: Layout = LATEST_LAYOUT): Rendered {
  const own = RENDERERS[model.provider](model, request, legalHistory(model.provider, request.turns), layout);
  const body = merged(own, model.extra);
  const bytes = Buffer.from(JSON.stringify(body));
  // Half of a surrogate pair comes out as an escape. That is rare, and mending it means copying the whole history.
  return {
    body: bytes.includes("\\ud") ? Buffer.from(JSON.stringify(wellFormed(body))) : bytes,
    cap: request.maxOutputTokens,
  };
}
