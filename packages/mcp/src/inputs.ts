import { realpath } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import { UsageError } from "@errand/protocol";
import { isInside, type TaskFlags, type TaskOutline } from "@errand/task";

type Given = NonNullable<TaskFlags["given"]>;

const real = (path: string): Promise<string> => realpath(path).catch(() => path);

/**
 * A client's inputs, held to the folder. A model can repeat whatever it reads, so they also leave out the hidden checks of
 * every task there, the config, the home with its credentials, and dotfiles such as `.env`.
 */
export async function confined(
  inputs: Given["inputs"],
  folder: string,
  tasks: Iterable<TaskOutline>,
  configFile: string | undefined,
  homePath: string,
): Promise<Given> {
  for (const [name, path] of Object.entries(inputs)) {
    if (typeof path === "string" && !isInside(folder, await real(resolve(folder, path)))) {
      throw new UsageError(`inputs.${name}: ${path} is outside ${folder}. Name a file in there, or give { content }.`);
    }
  }
  const named = [...tasks].flatMap(({ hidden }) => hidden).concat(configFile ?? []);
  const secrets = new Set(await Promise.all(named.map(real)));
  const home = await real(homePath);
  const isDotted = (path: string): boolean =>
    relative(folder, path)
      .split(sep)
      .some((name) => name.startsWith("."));
  return { inputs, folder, withholds: (path) => secrets.has(path) || isInside(home, path) || isDotted(path) };
}
