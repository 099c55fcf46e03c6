import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { count, isUnder, type Mount, type Output, Scope, workspacePath } from "@errand/protocol";
import picomatch from "picomatch";
import { leftOut, type Origin, type Root } from "./folders.ts";
import type { Source } from "./source.ts";

const AT = ["output", "changes"];

interface Inputs {
  names: string[];
  origins: ReadonlyMap<string, Origin>;
  mounts: Mount[];
  /** The real path of the task's folder. */
  folder: string;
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
export function pinChanges(changes: string[], inputs: Inputs): Pick<Output, "frozen" | "places" | "gitPrefix"> {
  const warn = (message: string): void => inputs.warn(inputs.source.describe({ at: AT, message }));
  const globs = changes.filter((glob) => !glob.startsWith("!"));
  for (const glob of globs) checkGlob(glob, inputs, warn);

  const scope = new Scope({ changes });
  const open = [...inputs.origins].filter(([name]) => scope.allows(name));
  const frozen = open.filter(([, { isPatchable }]) => !isPatchable).map(([name]) => name);
  if (frozen.length > 0) {
    const others = frozen.length > 1 ? ` and ${count(frozen.length - 1, "other file")}` : "";
    warn(
      `changes to ${frozen[0]}${others} will be ignored, since agents get only a copy of what a link leads to outside its input.`,
    );
  }

  const bases = globs.map((glob) => picomatch.scan(glob).base);
  const roots = new Set(open.map(([, { root }]) => root));
  for (const { root } of inputs.origins.values()) if (bases.some((base) => isUnder(root.name, base))) roots.add(root);
  const places = placesOf([...roots], warn).filter(([name, path]) => name !== path);
  for (const root of roots) {
    if (root.isFolder)
      frozen.push(...leftOut(root, inputs.origins).filter((name) => name.endsWith("/") || scope.allows(name)));
  }
  frozen.push(...inputs.mounts.flatMap(({ path }) => [path, `${path}/`]));
  const flagged = onlyFlagged([...roots]);
  const gitPrefix = gitPrefixOf(flagged ? (flagged.isFolder ? flagged.real : dirname(flagged.real)) : inputs.folder);
  return {
    ...(frozen.length > 0 && { frozen }),
    ...(places.length > 0 && { places }),
    ...(gitPrefix && { gitPrefix }),
  };
}

function gitPrefixOf(folder: string): string | undefined {
  for (let top = folder; ; top = dirname(top)) {
    if (existsSync(join(top, ".git"))) return relative(top, folder);
    if (top === dirname(top)) return undefined;
  }
}

const onlyFlagged = ([only, ...others]: Root[]): Root | undefined =>
  only?.path === undefined && others.length === 0 ? only : undefined;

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
  const only = onlyFlagged(roots);
  if (only) return [[only.name, only.isFolder ? "" : basename(only.real)]];
  if (roots.some(({ path }) => path === undefined)) {
    warn("what may change lies in several places, so the patch will call an input from a flag by its name.");
  }
  return roots.map(({ name, path = name }) => [name, path]);
}
