import { existsSync, readdirSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { count, isUnder, type Output, Scope, workspacePath } from "@errand/protocol";
import { isGitIgnoredSync } from "globby";
import picomatch from "picomatch";
import type { Origin, Root } from "./inputs.ts";
import type { Source } from "./source.ts";

const AT = ["output", "changes"];

interface Inputs {
  names: string[];
  origins: ReadonlyMap<string, Origin>;
  source: Source;
  warn(warning: string): void;
}

/** The globs of `output.changes`, spelt as paths in a workspace are. */
export function readGlobs(written: string[], source: Source): string[] {
  const globs = written.map((each) => {
    const [, not = "", rest = ""] = each.replaceAll("\\", "/").match(/^(!?)(.*)$/s) ?? [];
    const glob = workspacePath(rest);
    if (glob !== undefined && !rest.startsWith("/")) return not + (glob || "**");
    throw source.error([
      { at: AT, message: `${each} is outside the inputs. Name them as agents do, like repo/src/**.` },
    ]);
  });
  if (globs.some((glob) => !glob.startsWith("!"))) return globs;
  throw source.error([{ at: AT, message: "these only rule files out. Add what may change, like repo/**." }]);
}

/** What a run must know of the user's files for its patch to fit them. */
export function pinChanges(changes: string[], inputs: Inputs): Pick<Output, "frozen" | "places"> {
  const warn = (message: string): void => inputs.warn(inputs.source.describe({ at: AT, message }));
  const globs = changes.filter((glob) => !glob.startsWith("!"));
  for (const glob of globs) checkGlob(glob, inputs, warn);

  const scope = new Scope({ changes });
  const open = [...inputs.origins].filter(([name]) => scope.allows(name));
  const frozen = open.filter(([, { isPatchable }]) => !isPatchable).map(([name]) => name);
  if (frozen.length > 0) {
    const others = frozen.length > 1 ? ` and ${count(frozen.length - 1, "other file")}` : "";
    warn(`changes to ${frozen[0]}${others} will be ignored, since a patch holds only plain files in UTF-8.`);
  }

  const bases = globs.map((glob) => picomatch.scan(glob).base);
  const roots = new Set(open.map(([, { root }]) => root));
  for (const { root } of inputs.origins.values()) if (bases.some((base) => isUnder(root.name, base))) roots.add(root);
  const places = placesOf([...roots], warn).filter(([name, path]) => name !== path);
  for (const root of roots) {
    if (root.isFolder) frozen.push(...leftOut(root, inputs).filter((name) => name.endsWith("/") || scope.allows(name)));
  }
  return { ...(frozen.length > 0 && { frozen }), ...(places.length > 0 && { places }) };
}

/** What lies beside the inputs and is none, such as a build's output. A patch that created it would not apply. */
function leftOut(root: Root, { origins }: Inputs): string[] {
  const folders = new Set(["."]);
  for (const [name, origin] of origins) {
    if (origin.root !== root) continue;
    for (let path = posix.relative(root.name, name); path !== "."; folders.add(path)) path = posix.dirname(path);
  }
  const isIgnored = isGitIgnoredSync({ cwd: root.real });
  // An input's name is not always spelt as its path is.
  return [...folders]
    .filter((folder) => existsSync(join(root.real, folder)))
    .flatMap((folder) =>
      readdirSync(join(root.real, folder), { withFileTypes: true }).flatMap((entry) => {
        const path = posix.join(folder, entry.name);
        const name = posix.join(root.name, path);
        if (origins.has(name) || folders.has(path)) return [];
        if (!entry.isDirectory()) return name;
        return isIgnored(`${path}/file`) ? `${name}/` : [];
      }),
    );
}

function checkGlob(glob: string, { names, source }: Inputs, warn: (message: string) => void): void {
  const find = (pattern: string): string | undefined => {
    const scope = new Scope({ changes: [pattern] });
    return names.find((name) => scope.allows(name));
  };
  if (find(glob)) return;
  const folders = new Set(names.filter((name) => name.includes("/")).map((name) => name.split("/")[0]));
  const meant = [...folders].map((folder) => `${folder}/${glob}`).find(find);
  if (meant) throw source.error([{ at: AT, message: `${glob} matches no input. Did you mean ${meant}?` }]);
  warn(`${glob} matches no input, so it allows only new files.`);
}

/** A patch applies in the task's folder or, where a flag names all that may change, in the folder that it names. */
function placesOf(roots: Root[], warn: (message: string) => void): [string, string][] {
  const [only, ...others] = roots;
  if (only && only.path === undefined && others.length === 0) {
    return [[only.name, only.isFolder ? "" : basename(only.real)]];
  }
  if (roots.some(({ path }) => path === undefined)) {
    warn("what may change lies in several places, so the patch will call an input from a flag by its name.");
  }
  return roots.map(({ name, path = name }) => [name, path]);
}
