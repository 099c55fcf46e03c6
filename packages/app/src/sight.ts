import { extname } from "node:path";
import { canSee } from "@errand/models";
import { isViewable, type Plan } from "@errand/protocol";

/** Names the models that errand only assumes to be blind, if an input is an image or a PDF. */
export function sightWarnings({ inputs, lineup: { parent, pools } }: Pick<Plan, "inputs" | "lineup">): string[] {
  const [path] = inputs.find(([name, file]) => extname(name) && isViewable(name, file)) ?? [];
  if (path === undefined) return [];
  const assumed = [parent, ...pools.map(({ model }) => model)].filter(
    (one) => one.vision === undefined && !canSee(one),
  );
  return [...new Set(assumed.map(({ model }) => model))].map(
    (model) =>
      `"${model}" is not known to see images, so it cannot look at ${path}. ` +
      "Say whether it can, with `vision: true` or `false` under `models` in the config.",
  );
}
