import {
  type BlobReader,
  type ImageTotals,
  imagesIn,
  type Model,
  type ModelRequest,
  type Turn,
} from "@errand/protocol";
import { anthropicRequest } from "./anthropic/request.ts";
import { chatRequest } from "./chat/request.ts";
import { legalHistory } from "./history.ts";
import { merged } from "./json.ts";
import { LATEST_LAYOUT, type Layout } from "./layout.ts";
import { responsesRequest } from "./responses/request.ts";
import { Serializer } from "./serializer.ts";
import { canSee, imageTokensMax } from "./vision.ts";

const RENDERERS = { anthropic: anthropicRequest, openai: responsesRequest, "openai-compatible": chatRequest };

/** A request as it goes over the wire. */
export interface Rendered {
  body: Buffer;
  /** The body's digest, which is journalled. */
  hash: string;
  /** The request's output cap. */
  cap: number;
  images?: ImageTotals;
}

/** Fetches what `renderRequest` needs to send the images of these turns. */
export async function loadImages(turns: readonly Turn[], blobs: BlobReader): Promise<ModelRequest["base64"]> {
  const base64 = new Map<string, string>();
  for (const { file } of imagesIn(turns)) base64.set(file.hash, (await blobs.bytes(file)).toString("base64"));
  return base64;
}

/**
 * The exact JSON body for this model's API. Deterministic, and loads no SDK.
 * @param serializer the serializer of the agent's previous request, which makes this request quicker to render
 */
export function renderRequest(
  model: Model,
  asked: ModelRequest,
  layout: Layout = LATEST_LAYOUT,
  serializer: Serializer = new Serializer(),
): Rendered {
  const request = canSee(model) ? asked : { ...asked, turns: asked.turns.map(withoutImages) };
  const own = RENDERERS[model.provider](model, request, legalHistory(model.provider, request), layout);
  return {
    ...serializer.serialize(merged(own, model.extra)),
    cap: request.maxOutputTokens,
    images: totalsOf(model, request),
  };
}

/** An agent that has changed models may have been shown images that its present model cannot take. */
function withoutImages(turn: Turn): Turn {
  if (turn.role === "user" || !turn.results.some(({ images }) => images?.length)) return turn;
  const results = turn.results.map(({ images, ...result }) =>
    images?.length ? { ...result, text: `${result.text}\n[The image is left out: you cannot see images.]` } : result,
  );
  return { ...turn, results };
}

function totalsOf(model: Model, { turns, base64 }: ModelRequest): ImageTotals | undefined {
  const images = imagesIn(turns);
  if (images.length === 0) return undefined;
  return {
    count: images.length,
    bytes: images.reduce((sum, { file }) => sum + (base64?.get(file.hash)?.length ?? 0), 0),
    tokens: images.reduce((sum, image) => sum + imageTokensMax(model, image), 0),
  };
}
