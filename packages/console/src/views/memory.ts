import { type Bus, Memory, ScriptStore } from "@errand/bus";
import { plainText, refOf } from "@errand/protocol";
import { searched } from "./search.ts";

/** What outlives the runs: the files of each memory, and the scripts that `reuse` has kept. */
export interface MemoryView {
  /** A file that is not text has no `text`. `run` is absent if a person saved the file. */
  files: { name: string; path: string; hash: string; text?: string; at: number; run?: string }[];
  scripts: { name: string; id: string; path: string; code: string; at: number; run: string }[];
}

export async function memoryView(bus: Bus, search: string | undefined): Promise<MemoryView> {
  const [files, kept] = await Promise.all([Memory.all(bus), ScriptStore.all(bus)]);
  const byName = (a: { name: string }, b: { name: string }): number => a.name.localeCompare(b.name);
  const all: MemoryView = {
    files: files.sort(byName).map(({ name, path, file, at, by }) => {
      const text = file.link === undefined ? plainText(file.content) : undefined;
      return { name, path, hash: refOf(file).hash, text, at, run: by };
    }),
    scripts: kept
      .sort(byName)
      .flatMap(({ name, scripts }) =>
        scripts.map(({ id, path, code, at, run }) => ({ name, id, path, code, at, run })),
      ),
  };
  return {
    files: searched(all.files, search, ({ name, path, text = "" }) => `${name} ${path} ${text}`),
    scripts: searched(all.scripts, search, ({ name, id, path, code }) => `${name} ${id} ${path} ${code}`),
  };
}
