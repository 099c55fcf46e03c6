import {
  type Comparison,
  count,
  type GroupSettings,
  type ModelChoice,
  UsageError,
  type Variant,
} from "@errand/protocol";
import { splitPair } from "@errand/task";

const VARIANTS_MAX = 64;
const MODEL_KEY = /^(?:--)?(?:(parent|worker)s?(?:[-_.]?model)?|models?[-_.](parent|worker))$/i;

export const nameOf = (variant: Variant): string => variant.map((pair) => pair.join("=")).join(",");

/** Attempts go round by round, so that a slow hour or a spent budget falls on every variant alike. */
export const placeOf = ({ variants }: Comparison, index: number): { variant: number; attempt: number } => ({
  variant: index % variants.length,
  attempt: Math.floor(index / variants.length) + 1,
});

export const attemptNames = ({ variants, repeat }: Comparison): string[] =>
  Array.from({ length: repeat }, (_, round) => variants.map((variant) => `${nameOf(variant)} #${round + 1}`)).flat();

/** Every combination of what `--vary` lists. */
export function readVariants(flags: string[], choice: ModelChoice): Variant[] {
  if (flags.length === 0) throw new UsageError("Say what to compare, as in --vary strategy=solo,delegate.");
  const axes = new Map<string, string[]>();
  for (const flag of flags) {
    const refuse = (message: string): never => {
      throw new UsageError(`--vary ${flag}: ${message}`);
    };
    const [written, list] = splitPair("--vary", "KEY=A,B", flag);
    const role = roleOf(written.trim());
    const key = role ? `${role}-model` : written.trim();
    const values = splitList(list);
    if (/^models?$/.test(key)) refuse("say whose model, with parent-model or worker-model.");
    if (role && choice[role]) refuse(`--${key} is given too. Leave out one of them.`);
    if (axes.has(key)) refuse(`${key} is varied twice. List all its values in one --vary.`);
    if (values.includes("")) refuse("a value is blank. Remove its comma, or write null to remove the key.");
    if (new Set(values).size < values.length) refuse("a value is listed twice. For more attempts, raise --repeat.");
    axes.set(key, values);
  }
  const total = axes.values().reduce((product, { length }) => product * length, 1);
  if (total > VARIANTS_MAX)
    throw new UsageError(
      `--vary makes ${count(total, "variant")}, and ${VARIANTS_MAX} is the most. Vary less at once.`,
    );
  return [...axes].reduce<Variant[]>(
    (variants, [key, values]) =>
      variants.flatMap((variant) => values.map((value): Variant => [...variant, [key, value]])),
    [[]],
  );
}

/** What a variant adds to the flags that all share. */
export function flagsOf({ set, choice }: GroupSettings, variant: Variant): { set: string[]; choice: ModelChoice } {
  const flags = { set: [...set], choice: { ...choice } };
  for (const [key, value] of variant) {
    const role = roleOf(key);
    if (role) flags.choice[role] = value;
    else flags.set.push(`${key}=${value}`);
  }
  return flags;
}

function roleOf(key: string): keyof ModelChoice | undefined {
  const [, before, after] = key.match(MODEL_KEY) ?? [];
  const role = (before ?? after)?.toLowerCase();
  return role === "parent" || role === "worker" ? role : undefined;
}

/** A comma within brackets, braces or double quotes belongs to its value. */
function splitList(list: string): string[] {
  const values = [""];
  let depth = 0;
  for (const [token] of list.matchAll(/"(?:[^"\\]|\\.)*"|./gs)) {
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth = Math.max(0, depth - 1);
    if (token === "," && depth === 0) values.push("");
    else values[values.length - 1] += token;
  }
  return values.map((value) => value.trim());
}
