import { type KeyPath, UsageError } from "@errand/protocol";
import { parseDocument } from "yaml";
import { splitPair } from "./pairs.ts";

type Container = Record<string, unknown>;

/** These keys take the text as it is typed, and do not parse it as YAML. */
const TEXT_KEYS = ["name", "goal", "instructions", "rules", "output.file"];

const isContainer = (value: unknown): value is Container => typeof value === "object" && value !== null;

/**
 * Applies one `--set KEY=VALUE` in place. The value is YAML, and null removes the key.
 * @returns the path that it changed
 */
export function applySetting(root: Container, setting: string): KeyPath {
  const [dotted, written] = splitPair("--set", "KEY=VALUE", setting);
  const value =
    TEXT_KEYS.includes(dotted) && !/^(null|\{.*\}|".*")$/s.test(written) ? written : parseValue(setting, written);
  const at: string[] = [];
  let container = root;
  for (let rest = dotted.split("."); ; ) {
    const key = nextKey(container, rest, at.join(".") === "inputs");
    if (key === "__proto__") throw new UsageError(`--set ${setting}: a task has no such key.`);
    at.push(key);
    rest = rest.slice(key.split(".").length);
    if (rest.length === 0) {
      if (value !== null) container[key] = value;
      else if (Array.isArray(container)) container.splice(Number(key), 1);
      else delete container[key];
      return at;
    }
    const inner = Object.hasOwn(container, key) ? container[key] : undefined;
    if (value === null && !isContainer(inner)) return at;
    // An input's path is short for { path }.
    container[key] = isContainer(inner)
      ? inner
      : at[0] === "inputs" && typeof inner === "string"
        ? { path: inner }
        : {};
    container = container[key] as Container;
  }
}

/** A key may hold dots, as `page.html` does: the longest that exists wins. */
function nextKey(container: Container, parts: string[], isFileName: boolean): string {
  const keys = parts.map((_, index) => parts.slice(0, index + 1).join("."));
  const key = keys.findLast((candidate) => Object.hasOwn(container, candidate)) ?? keys.at(isFileName ? -1 : 0) ?? "";
  if (!Array.isArray(container) || (/^\d+$/.test(key) && Number(key) <= container.length)) return key;
  throw new UsageError(`--set: "${key}" is not a place in a list of ${container.length}. Count from 0.`);
}

function parseValue(setting: string, written: string): unknown {
  if (!written.trim()) throw new UsageError(`--set ${setting}: give a value, or null to remove the key.`);
  const document = parseDocument(written);
  return document.errors.length > 0 || /^\s*[#*]/.test(written) ? written : document.toJS();
}
