import type { ResolvedTask } from "@errand/protocol";
import { readText } from "./decode.ts";
import { confine } from "./paths.ts";

export const tidyProse = (text: string | undefined): string | undefined =>
  text?.replaceAll("\r\n", "\n").trim() || undefined;

/** The rules as their file has them now. */
export async function readRules({ path, folder }: NonNullable<ResolvedTask["rulesFile"]>): Promise<string | undefined> {
  return tidyProse(await readText(folder === undefined ? path : await confine(folder, path)));
}
