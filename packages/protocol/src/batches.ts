import { z } from "zod";

export const BATCH_PREFIX = "batch-";

export const BatchId = z.string().regex(/^batch-[0-9a-z]{1,32}$/);
