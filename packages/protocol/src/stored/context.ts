import { z } from "zod";
import { FileRef } from "./files.ts";
import type { PublicRole } from "./roles.ts";

export const PolicyOptions = z.record(z.string(), z.unknown());

/** `model` names the model that writes summaries. `module` is a user's policy, which the guard has bundled. */
export const ContextSetting = z.object({
  policy: z.string(),
  options: PolicyOptions,
  model: z.string().optional(),
  module: FileRef.optional(),
});
export type ContextSetting = z.infer<typeof ContextSetting>;

export const ContextSettings = z.object({ parent: ContextSetting, worker: ContextSetting });
export type ContextSettings = z.infer<typeof ContextSettings>;

/** The settings for a run whose plan names no policy. */
export const UNCUT: ContextSettings = {
  parent: { policy: "full", options: {} },
  worker: { policy: "full", options: {} },
};

export const summaryModels = ({ parent, worker }: ContextSettings = UNCUT): Partial<Record<PublicRole, string>> => ({
  parent: parent.model,
  worker: worker.model,
});
