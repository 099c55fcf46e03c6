import { z } from "zod";
import { Model, withFallbacks } from "./model.ts";
import { Language } from "./tools.ts";

/** A name that is safe in a subject, a consumer's name and a metric's label. */
export const Name = z.string().regex(/^[A-Za-z0-9][\w-]{0,63}$/, "use up to 64 letters, digits, - and _");

export const Pool = z.object({
  name: Name,
  description: z.string().optional(),
  model: Model,
  /** The languages that the pool's workers may run. If absent, they may run all that their machine can. */
  languages: z.array(Language).optional(),
});
export type Pool = z.infer<typeof Pool>;

/** The model of the parent and of each pool. The first pool is the default. */
export const ModelAssignments = z.object({
  parent: Model,
  pools: z.array(Pool),
  /** The model that writes a role's summaries, where that is not the agent's own model. */
  summarizers: z.object({ parent: Model, worker: Model }).partial().optional(),
  /** The models that rubrics name, under those names. */
  judges: z.record(z.string(), Model).optional(),
});
export type ModelAssignments = z.infer<typeof ModelAssignments>;

export const judgeModelOf = ({ judges, parent }: ModelAssignments, { model }: { model?: string }): Model =>
  (model !== undefined && judges?.[model]) || parent;

export const modelsIn = ({ parent, pools, summarizers = {}, judges = {} }: ModelAssignments): Model[] =>
  [parent, ...pools.map(({ model }) => model), ...Object.values(summarizers), ...Object.values(judges)].flatMap(
    withFallbacks,
  );

/** The models that a resume gives the parent and every pool. */
export const NewModels = z.object({ parent: Model, worker: Model }).partial();
export type NewModels = z.infer<typeof NewModels>;

export const withNewModels = (lineup: ModelAssignments, { parent, worker }: NewModels): ModelAssignments => ({
  ...lineup,
  parent: parent ?? lineup.parent,
  pools: lineup.pools.map((pool) => ({ ...pool, model: worker ?? pool.model })),
});

/** `--parent-model` and `--worker-model`. */
export const ModelChoice = z.object({ parent: z.string().optional(), worker: z.string().optional() });
export type ModelChoice = z.infer<typeof ModelChoice>;

export const namesModel = ({ parent, worker }: ModelChoice = {}): boolean => (parent ?? worker) !== undefined;
