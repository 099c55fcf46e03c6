import { z } from "zod";

export const Found = z.object({
  total: z.int(),
  literal: z.boolean(),
  hits: z.array(
    z.object({ path: z.string(), offset: z.int(), before: z.string(), match: z.string(), after: z.string() }),
  ),
});
export type Found = z.infer<typeof Found>;
