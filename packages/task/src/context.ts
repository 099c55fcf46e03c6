import {
  BuiltInOptions,
  type ContextSetting,
  type ContextSettings,
  isBuiltInPolicy,
  JsonSchema,
  type KeyPath,
  PUBLIC_ROLES,
  type PublicRole,
  type TaskContext,
} from "@errand/protocol";
import { explain } from "./explain.ts";
import { Source } from "./source.ts";

/** Each role's policy, with a state's schema read from its file. */
export async function readContext(
  { parent, worker, ...shared }: TaskContext = {},
  source: Source,
  locate: (at: KeyPath, written: string) => Promise<string>,
): Promise<ContextSettings> {
  async function read(role: PublicRole, own: typeof parent): Promise<ContextSetting> {
    const { policy = "auto", options = {}, model } = { ...shared, ...own };
    if (!isBuiltInPolicy(policy)) return { policy, options, model };
    // A task whose roles differ may share options that only one of them knows.
    const isShared =
      !own?.options &&
      PUBLIC_ROLES.some((other) => !isBuiltInPolicy({ parent, worker }[other]?.policy ?? shared.policy ?? "auto"));
    const at = ["context", ...(own?.options ? [role] : []), "options"];
    const checked = explain(isShared ? BuiltInOptions.strip() : BuiltInOptions, options);
    if ("problems" in checked)
      throw source.error(checked.problems.map((problem) => ({ ...problem, at: [...at, ...problem.at] })));
    const { schema: written, ...rest } = checked.value;
    const schema =
      typeof written === "string"
        ? (await Source.read(await locate([...at, "schema"], written))).parse(JsonSchema)
        : written;
    return { policy, options: { ...rest, schema }, model };
  }
  return { parent: await read("parent", parent), worker: await read("worker", worker) };
}
