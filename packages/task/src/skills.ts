import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import {
  clip,
  count,
  type FileData,
  FRONT_MATTER,
  messageOf,
  SKILLS_FOLDER,
  UsageError,
  workspacePath,
} from "@errand/protocol";
import { globby } from "globby";
import { parseDocument } from "yaml";
import { z } from "zod";
import { decodeFile, readText } from "./decode.ts";
import { requireEntry, requireFile, shown } from "./paths.ts";

const SKILLS_MAX = 200;
const FILES_MAX = 2000;
const BYTES_MAX = 50 * 2 ** 20;
/** Twice what the format allows, since published skills go past that. */
const DESCRIPTION_MAX = 2048;
const DEPTH_MAX = 4;
const NEVER_READ = ["**/node_modules/**", "**/__pycache__/**"];

const Fields = z.object({ name: z.coerce.string().nullish(), description: z.string().regex(/\S/) });

export interface SkillFolder {
  name: string;
  description: string;
  /** The skill's files, by their paths in an agent's workspace. */
  contents: Map<string, FileData>;
}

export interface SkillOptions {
  /** Throws for a path that the task may not read, and gives the real one. */
  admit(path: string): Promise<string>;
  /** Real paths of the hidden checks. */
  hidden: ReadonlySet<string>;
  warn(warning: string): void;
}

/** The SKILL.md files that a path stands for: itself, a folder's own, or those of the folders in it. */
export async function findSkills(path: string): Promise<string[]> {
  if (!(await requireEntry(path)).isDirectory()) return [path];
  if (existsSync(join(path, "SKILL.md"))) return [join(path, "SKILL.md")];
  const options = { cwd: path, absolute: true, deep: DEPTH_MAX, caseSensitiveMatch: false, ignore: NEVER_READ };
  const files = (await globby("**/SKILL.md", options)).sort();
  if (files.length === 0)
    throw new UsageError(`${shown(path)} holds no SKILL.md. Name a skill's folder, or a folder of those.`);
  if (files.length > SKILLS_MAX)
    throw new UsageError(`${shown(path)} holds more than ${SKILLS_MAX} skills. Name those that the task needs.`);
  return files;
}

/** Reads a skill. A broken skill gives a warning and undefined. */
export async function readSkill(file: string, options: SkillOptions): Promise<SkillFolder | undefined> {
  await options.admit(file);
  const folder = dirname(file);
  try {
    const text = (await readText(file)).replaceAll("\r\n", "\n");
    const fields = FRONT_MATTER.test(text) ? readFrontMatter(text) : readOpening(text, file, options);
    const name = (fields.name?.trim() || basename(folder)).replaceAll(/[^\p{L}\p{N}_-]+/gu, "-").slice(0, 64);
    const resources = await readResources(file, options);
    return {
      name,
      description: clip(fields.description.trim(), DESCRIPTION_MAX),
      contents: new Map(
        [["SKILL.md", { content: text }] as const, ...resources].map(([path, data]) => [
          `${SKILLS_FOLDER}${name}/${path}`,
          data,
        ]),
      ),
    };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    options.warn(`${shown(file)}: the skill ${basename(folder)} is left out. ${messageOf(error)}`);
    return undefined;
  }
}

function readFrontMatter(text: string): z.infer<typeof Fields> {
  const written = text.match(FRONT_MATTER)?.[1] ?? "";
  // Authors write "description: Use when: …" and other tools take it, though YAML does not.
  const quoted = written.replaceAll(
    /^([\w-]+):[ \t]+([^\s"'|>[{].*(?:: | #).*)$/gm,
    (_, key, value) => `${key}: ${JSON.stringify(value)}`,
  );
  const document = [quoted, written]
    .map((yaml) => parseDocument(yaml, { logLevel: "silent" }))
    .find(({ errors }) => errors.length === 0);
  if (!document) throw new UsageError("Its front matter is not YAML. Check the quotes and the indentation.");
  const { data } = Fields.safeParse({ name: document.get("name"), description: document.get("description") });
  if (!data) throw new UsageError("Its front matter has no `description`. Add one that says when to use it.");
  return data;
}

/** Skills from before the format settled open with a title and a few lines on what they are for. */
function readOpening(text: string, file: string, { warn }: SkillOptions): z.infer<typeof Fields> {
  const [, title, opening] = text.match(/^\s*# +(.+)\n+((?:(?!#|---).*\n?)+)/) ?? [];
  if (!opening?.trim())
    throw new UsageError("It has no front matter. Open it with a `name` and a `description` between two lines of ---.");
  warn(`${shown(file)}: the skill ${basename(dirname(file))} has no front matter, so its opening lines describe it.`);
  return { description: clip(`${title}. ${opening}`.replaceAll(/\s+/g, " "), DESCRIPTION_MAX / 4) };
}

async function readResources(file: string, { admit, hidden }: SkillOptions): Promise<[string, FileData][]> {
  const folder = dirname(file);
  const listing = { cwd: folder, gitignore: true, followSymbolicLinks: false, ignore: [...NEVER_READ, basename(file)] };
  const names = (await globby("**", listing)).filter((name) => workspacePath(name) === name).sort();
  const tooMuch = `It has more than ${count(FILES_MAX, "file")} or ${BYTES_MAX / 2 ** 20} MB. Give it a folder of its own.`;
  if (names.length > FILES_MAX) throw new UsageError(tooMuch);
  const files: [string, FileData][] = [];
  let size = 0;
  for (const name of names) {
    const real = await admit(join(folder, name));
    if (hidden.has(real)) continue;
    size += await requireFile(real);
    if (size > BYTES_MAX) throw new UsageError(tooMuch);
    const { file: data } = decodeFile(await readFile(real), { name });
    const executable = ((await stat(real)).mode & 0o100) !== 0 || undefined;
    // A script must run whatever editor saved it, so text goes in as UTF-8.
    files.push([name, { ...(data.text === undefined ? data : { content: data.text }), executable }]);
  }
  return files;
}
