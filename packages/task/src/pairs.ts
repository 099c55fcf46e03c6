import { type Labels, UsageError } from "@errand/protocol";

export function splitPair(flag: string, form: string, pair: string): [string, string] {
  const [, key, value] = pair.match(/^([^=]+)=(.*)$/s) ?? [];
  if (key === undefined || value === undefined) throw new UsageError(`${flag} ${pair}: write it as ${flag} ${form}.`);
  return [key, value];
}

export const labelsOf = (pairs: string[] = []): Labels =>
  Object.fromEntries(pairs.map((pair) => splitPair("--label", "KEY=VALUE", pair)));
