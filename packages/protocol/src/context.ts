import { z } from "zod";
import { FileRef } from "./files.ts";
import { JsonSchema } from "./output.ts";

export const BUILT_IN_POLICIES = ["auto", "full", "mask", "summary", "state"] as const;
export type BuiltInPolicy = (typeof BUILT_IN_POLICIES)[number];

export const isBuiltInPolicy = (name: string): name is BuiltInPolicy => BUILT_IN_POLICIES.some((own) => own === name);

/** One set for all the built-in policies, so that a task can be run under each. */
export const BuiltInOptions = z
  .strictObject({
    keep: z.int().positive(),
    after: z.int().positive(),
    schema: z.union([z.string().min(1), ...JsonSchema.options]),
  })
  .partial();
export type BuiltInOptions = z.infer<typeof BuiltInOptions>;

const Options = z.record(z.string(), z.unknown());

const RoleContext = z.strictObject({ policy: z.string().min(1), options: Options, model: z.string().min(1) }).partial();

/** A task's `context`. What a role leaves out comes from the task's. */
export const TaskContext = RoleContext.extend({ parent: RoleContext.optional(), worker: RoleContext.optional() });
export type TaskContext = z.infer<typeof TaskContext>;

/** `model` names who writes summaries. `module` is a user's policy, which the guard has bundled. */
export const ContextSetting = z.object({
  policy: z.string(),
  options: Options,
  model: z.string().optional(),
  module: FileRef.optional(),
});
export type ContextSetting = z.infer<typeof ContextSetting>;

export const AGENT_ROLES = ["parent", "worker"] as const;
export type AgentRole = (typeof AGENT_ROLES)[number];

export const ContextSettings = z.object({ parent: ContextSetting, worker: ContextSetting });
export type ContextSettings = z.infer<typeof ContextSettings>;

/** What holds for a run whose plan names no policy. */
export const UNCUT: ContextSettings = {
  parent: { policy: "full", options: {} },
  worker: { policy: "full", options: {} },
};

export const summaryModels = ({ parent, worker }: ContextSettings = UNCUT): Partial<Record<AgentRole, string>> => ({
  parent: parent.model,
  worker: worker.model,
});
