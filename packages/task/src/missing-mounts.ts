import { posix } from "node:path";
import { isUnder, type Mount } from "@errand/protocol";
import { leftOut, type Origin } from "./folders.ts";

/** Tools look in these folders without being told to. */
const DEPENDENCIES = /(^|\/)(node_modules|vendor|bower_components)$/;

/** Warnings of the folders that a task's commands are likely to need, and that would be better mounted. */
export function missingMounts(commands: string[], origins: ReadonlyMap<string, Origin>, mounts: Mount[]): string[] {
  const words = new Set(commands.flatMap((command) => command.split(/[^\p{L}\p{N}_.@+-]+/u)));
  const roots = new Set(Array.from(origins.values(), ({ root }) => root).filter(({ isFolder }) => isFolder));
  return [...roots].flatMap((root) => {
    const advice = (folders: string[]): string => {
      const own = [...mounts.map(({ path }) => path).filter((path) => isUnder(root.name, path)), ...folders];
      const list = own.map((folder) => posix.relative(root.name, folder)).join(", ");
      return `Mount ${folders.length > 1 ? "them" : "it"}: { path: ${root.path || (root.path === "" ? "." : "…")}, mount: [${list}] }.`;
    };
    const ignored = leftOut(root, origins)
      .flatMap((name) => (name.endsWith("/") ? name.slice(0, -1) : []))
      .filter((folder) => DEPENDENCIES.test(folder) || words.has(posix.basename(folder)))
      .filter((folder) => !mounts.some(({ path }) => isUnder(folder, path)));
    if (ignored.length > 0)
      return `a command may need ${ignored.join(", ")}, which .gitignore keeps from the sandbox. ${advice(ignored)}`;
    const listed = posix.join(root.name, "node_modules");
    const isListed = origins.keys().some((name) => name.startsWith(`${listed}/`));
    return isListed ? `every file in ${listed} is an input, which agents list and search. ${advice([listed])}` : [];
  });
}
