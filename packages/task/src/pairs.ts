import { type Labels, UsageError } from "@errand/protocol";

export function splitPair(flag: string, form: string, pair: string): [string, string] {
  const [, key, value] = pair.match(/^([^=]+)=(.*)$/s) ?? [];
  if (key === undefined || value === undefined) throw new UsageError(`${flag} ${pair}: write it as ${flag} ${form}.`);
  return [key, value];
}

export const labelsOf = (pairs: string[] = []): Labels =>
  Object.fromEntries(pairs.map((pair) => splitPair("--label", "KEY=VALUE", pair)));

/** For a filter, where a second value for one key would silently replace the first. */
export function wantedLabelsOf(pairs: string[] = []): Labels {
  const labels = labelsOf(pairs);
  const lost = pairs.find((pair) => !Object.entries(labels).some((label) => label.join("=") === pair));
  if (lost)
    throw new UsageError(
      `A run has one value for each label, so none can fit both ${lost} and another value. Give one.`,
    );
  return labels;
}
