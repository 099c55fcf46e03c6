import { resolve } from "node:path";
import type { Blobs } from "@errand/bus";
import {
  BUILT_IN_POLICIES,
  type Config,
  type ContextSetting,
  type ContextSettings,
  isBuiltInPolicy,
  misspelt,
  UsageError,
} from "@errand/protocol";
import { bundleModule } from "@errand/toolhost";
import type { HostConfig } from "./host-config.ts";

/** The module that the config gives for a policy, or undefined for a built-in one. */
export function findPolicy(policy: string, { policies = {} }: Config = {}): string | undefined {
  if (isBuiltInPolicy(policy)) return undefined;
  if (Object.hasOwn(policies, policy)) return policies[policy];
  const known = misspelt(policy, [...BUILT_IN_POLICIES, ...Object.keys(policies)]);
  throw new UsageError(
    `There is no policy "${policy}". ${known ? `Did you mean "${known}"? ` : ""}The built-in ones are ${BUILT_IN_POLICIES.join(", ")}; ` +
      "your own goes under `policies` in the host-guard's errand.yaml.",
    { at: ["context", "policy"] },
  );
}

/** Puts the user's policies among the run's files, so that a worker needs no config to run them. */
export async function pinPolicies(
  { parent, worker }: ContextSettings,
  findHostConfig: () => Promise<HostConfig | undefined>,
  blobs: Blobs,
): Promise<ContextSettings> {
  async function pin({ module: _earlier, ...setting }: ContextSetting): Promise<ContextSetting> {
    if (isBuiltInPolicy(setting.policy)) return setting;
    const { config, folder = "" } = (await findHostConfig()) ?? {};
    const path = resolve(folder, findPolicy(setting.policy, config) ?? "");
    const code = await bundleModule(path, { portable: true }).catch((error: unknown) => {
      throw error instanceof UsageError ? new UsageError(error.message, { at: ["policies", setting.policy] }) : error;
    });
    return { ...setting, module: await blobs.put(code) };
  }
  return { parent: await pin(parent), worker: await pin(worker) };
}
