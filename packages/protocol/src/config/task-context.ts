import { z } from "zod";
import { PolicyOptions } from "../stored/context.ts";
import { JsonSchema } from "../stored/output.ts";

export const BUILT_IN_POLICIES = ["auto", "full", "mask", "summary", "state"] as const;
export type BuiltInPolicy = (typeof BUILT_IN_POLICIES)[number];

export const isBuiltInPolicy = (name: string): name is BuiltInPolicy => BUILT_IN_POLICIES.some((own) => own === name);

/** All the built-in policies take the same options, so that a task can be run under each of them. */
export const BuiltInOptions = z
  .strictObject({
    keep: z.int().positive(),
    after: z.int().positive(),
    schema: z.union([z.string().min(1), ...JsonSchema.options]),
  })
  .partial();
export type BuiltInOptions = z.infer<typeof BuiltInOptions>;

const RoleContext = z
  .strictObject({ policy: z.string().min(1), options: PolicyOptions, model: z.string().min(1) })
  .partial();

/** A task's `context`. A setting that `parent` or `worker` leaves out comes from the top level. */
export const TaskContext = RoleContext.extend({ parent: RoleContext.optional(), worker: RoleContext.optional() });
export type TaskContext = z.infer<typeof TaskContext>;
