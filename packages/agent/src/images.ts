// What any request may hold in images, whatever its context policy.
import { type Image, imagesIn, type ToolResult, type Turn } from "@errand/protocol";

/** The strictest limits of the large providers: Azure takes 50 images, and Gemini 20 MB a request, in base64. */
const IMAGES_MAX = 50;
const BYTES_MAX = 12_000_000;

/** Whether the images take no more than this share of what one request may hold. */
export const fitRequest = (images: readonly Image[], share = 1): boolean =>
  images.length <= share * IMAGES_MAX && images.reduce((sum, { file }) => sum + file.size, 0) <= share * BYTES_MAX;

/** About how many tokens most models count for an image. */
export const usualTokens = ({ width, height }: Pick<Image, "width" | "height">): number =>
  Math.ceil(width / 28) * Math.ceil(height / 28);

/**
 * The oldest results, whose images must go before the next request. They are enough to free half of the room, so that
 * the cache is not broken at every step.
 */
export function expiredResults(turns: readonly Turn[]): Set<ToolResult> {
  const expired = new Set<ToolResult>();
  const kept = imagesIn(turns);
  if (fitRequest(kept)) return expired;
  const seen = turns.filter((turn) => turn.role === "assistant").slice(0, -1);
  for (const result of seen.flatMap(({ results }) => results)) {
    if (fitRequest(kept, 0.5)) break;
    kept.splice(0, result.images?.length ?? 0);
    expired.add(result);
  }
  return expired;
}
