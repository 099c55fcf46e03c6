// This file imports nothing, because the sandbox's isolate uses it too.

/** Linux gives up after as many. */
const HOPS_MAX = 40;

/**
 * The path that is reached once every link in `path` has been followed. The path need not exist.
 * @param linkAt gives the target of the link at a path, if there is a link
 * @returns undefined if a link is absolute, leads out of the workspace or forms a loop
 */
export function followLinks(path: string, linkAt: (path: string) => string | undefined): string | undefined {
  const [behind, ahead] = [[] as string[], path.split("/")];
  for (let hops = 0; ahead.length > 0; ) {
    const name = ahead.shift();
    if (!name || name === ".") continue;
    if (name === "..") {
      if (behind.pop() === undefined) return undefined;
      continue;
    }
    const target = linkAt([...behind, name].join("/"));
    if (target === undefined) behind.push(name);
    else if (target.startsWith("/") || ++hops > HOPS_MAX) return undefined;
    else ahead.unshift(...target.split("/"));
  }
  return behind.join("/");
}
