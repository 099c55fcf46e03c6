import { Parsers } from "@errand/sandbox";
import type { Jobs } from "./guest/main.ts";
import { FILE_MB_MAX } from "./limits.ts";
import { damaged, tooLarge, UnreadableFile } from "./unreadable.ts";

export const parsers = new Parsers("parsers.js");

/**
 * Runs one of the jobs in `guest/main.ts` on a file, in the sandbox. The argument and the result cross as JSON, except
 * for the result's `bytes`.
 * @throws UnreadableFile if the job fails or reaches a limit
 */
export async function runJob<Name extends keyof Jobs>(
  name: Name,
  bytes: Uint8Array,
  argument?: Parameters<Jobs[Name]>[1],
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  if (bytes.length > FILE_MB_MAX * 2 ** 20) throw tooLarge(`the limit is ${FILE_MB_MAX} MB`);
  const parsed = await parsers.parse(JSON.stringify({ name, argument }), bytes);
  if ("limit" in parsed) throw tooLarge(`its parser reached the ${parsed.limit}`);
  // ImageMagick ends its messages with a place in its own source.
  if ("error" in parsed) throw damaged(parsed.error.replace(/(?: `')? @ \w+\/.*/s, ""));
  const { result, refusal } = JSON.parse(parsed.json);
  if (refusal) throw new UnreadableFile(refusal);
  return parsed.bytes ? { ...result, bytes: parsed.bytes } : result;
}
