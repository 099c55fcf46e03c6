import type { Image, Model } from "@errand/protocol";

/** Families that are served under many names, most of whose members see. */
const SEES =
  /claude|gemini|gpt-(4o|4[.-]1\b|4-turbo|[5-9])|(^|\/)o[1-9]|grok-[4-9]|gemma-?[3-9]|llama-?4|qwen-?3\.[5-9]|pixtral|mistral-(small|medium)|llava|vision|vl\b|minicpm-v|moondream/i;
const BLIND =
  /gpt-(3|oss|4(-\d+k?)?$)|(^|\/)o[13]-mini|codex-spark|gemma-?3[:-](1b|270m)|deepseek-(chat|reasoner|[rv]\d)/i;

/** Whether a model takes images. An unknown model does only on a vendor's own API, since a wrong yes would stop its run. */
export const canSee = ({ provider, model, vision }: Model): boolean =>
  vision ?? (!BLIND.test(model) && (provider !== "openai-compatible" || SEES.test(model)));

/** Providers wrap an image in a few tokens of their own. */
const WRAPPING_TOKENS = 64;

/** An upper bound on the tokens that a provider counts for an image. */
export function imageTokensMax({ provider, model }: Model, { width, height }: Image): number {
  const squares = (side: number): number => Math.ceil(width / side) * Math.ceil(height / side);
  // Claude counts squares of 28 pixels, and its older models a token for each 750 pixels.
  if (provider === "anthropic") return Math.ceil(1.05 * squares(28)) + WRAPPING_TOKENS;
  // GPT-4o mini counts 33 times what GPT-4o does. It scales an image to at most 8 tiles.
  if (model.includes("gpt-4o-mini")) return 2833 + 5667 * 8 + WRAPPING_TOKENS;
  // OpenAI's models count either such tiles, or squares of 32 pixels times a factor of at most 2.46.
  if (provider === "openai") return Math.max(85 + 170 * 8, Math.ceil(2.46 * squares(32))) + WRAPPING_TOKENS;
  // Of other models, Pixtral has the smallest squares, and Llama 3.2 the most tokens for a small image.
  return Math.max(6404, squares(16) + Math.ceil(height / 16)) + WRAPPING_TOKENS;
}
