import { type Config, type KeyPath, type ModelEntry, nearest, Provider, UsageError } from "@errand/protocol";
import { listingOf } from "./prices.ts";

/** A model's name as the user wrote it, and where: at a key of the config, or after a flag. */
export interface Reference {
  name: string;
  at?: KeyPath;
  flag?: string;
}

/** `provider/model`, where the model's id may hold more slashes. */
export function parseShorthand(text: string): ModelEntry | undefined {
  const [first, ...rest] = text.split("/");
  const provider = Provider.safeParse(first).data;
  const model = rest.join("/").trim();
  return provider && model ? { provider, model } : undefined;
}

/** The entry that a reference stands for, and the place to blame if something is wrong with it. */
export function lookUp(models: Config["models"] = {}, reference: Reference): { entry: ModelEntry; source: Reference } {
  const { name } = reference;
  const named = Object.hasOwn(models, name) ? models[name] : undefined;
  if (named === undefined) return { entry: expand(reference, Object.keys(models)), source: reference };
  const at = ["models", name];
  if (typeof named === "string") return { entry: expand({ name: named, at }, []), source: { name, at } };
  // `withDefaults` adds an entry for a shorthand, under the shorthand's own text. No file has that key, so the
  // reference is blamed.
  return { entry: named, source: name === `${named.provider}/${named.model}` ? reference : { name, at } };
}

export function mistake({ at, flag }: Reference, message: string): UsageError {
  return new UsageError(flag ? `${flag}: ${message}` : message, { at });
}

function expand(reference: Reference, names: string[]): ModelEntry {
  const entry = parseShorthand(reference.name);
  if (entry) return entry;
  const guess = guessFor(reference.name, names);
  const forms = names.length > 0 ? "a name under `models`, or provider/model" : "provider/model";
  const fix = `Write ${forms}, where the provider is one of ${Provider.options.join(", ")}.`;
  throw mistake(reference, `Unknown model "${reference.name}". ${guess ? `Did you mean "${guess}"? ` : ""}${fix}`);
}

function guessFor(name: string, names: string[]): string | undefined {
  const maker = Provider.options.find((provider) => listingOf({ provider, model: name }).price);
  if (maker) return `${maker}/${name}`;
  const [first = "", ...rest] = name.split("/");
  const respelled = rest.join("") ? [[nearest(first, Provider.options), ...rest].join("/")] : [];
  return nearest(name, [...names.filter((known) => known !== name), ...respelled]);
}
