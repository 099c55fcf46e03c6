import { z } from "zod";
import { FileRef, FileTraits } from "./files.ts";

/** A read-only folder that only code sees. `index` is a `MountIndex`, and its hash identifies the folder's content. */
export const Mount = z.object({ path: z.string(), index: FileRef });
export type Mount = z.infer<typeof Mount>;

/** A mount's files, by their paths inside it. The bytes of a pack are those of its files, one after another. */
export const MountIndex = z.object({
  version: z.literal(1),
  packs: z.array(z.object({ blob: FileRef, files: z.array(z.tuple([z.string(), z.int().nonnegative(), FileTraits])) })),
});
export type MountIndex = z.infer<typeof MountIndex>;
