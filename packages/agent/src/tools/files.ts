import { count, RESULTS_FOLDER, workspacePath } from "@errand/protocol";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import { resultRoom } from "../results.ts";
import { replaceOnce } from "./replace.ts";
import { tool } from "./tool.ts";

const LISTED_MAX = 200;
const READ_DEFAULT = 6000;
/** Left free in a result for the lines that the host adds. */
const HOST_LINES_ROOM = 400;
const MATCHES_MAX = 15;
const MATCH_SURROUNDINGS = 100;

export function describeFiles({ workspace }: Agent, paths: string[], most: number): string {
  const lines = paths.slice(0, most).map((path) => `${path} (${count(workspace.find(path).ref.size, "byte")})`);
  if (paths.length > most) lines.push(`and ${paths.length - most} more`);
  return lines.join("\n");
}

export const listFiles = tool({
  description: "Lists your files, with sizes.",
  parameters: z.object({ glob: z.string().optional() }),
  async run({ glob = "" }, agent) {
    const paths = agent.workspace.match(glob);
    if (paths.length > 0) return describeFiles(agent, paths, LISTED_MAX);
    return glob ? `No file matches ${glob}. (** crosses folders, * does not.)` : "You have no files.";
  },
});

export const readFile = tool({
  description: `Reads part of a file. offset and length are in characters, from 0; length defaults to ${READ_DEFAULT}.`,
  parameters: z.object({
    path: z.string(),
    offset: z.int().nonnegative().optional(),
    length: z.int().nonnegative().optional(),
  }),
  async run({ path, offset = 0, length }, agent) {
    const text = await agent.workspace.read(path);
    if (text === "") return "[The file is empty]";
    if (offset >= text.length) throw new ToolError(`${path} has only ${text.length} characters.`);
    const most = Math.min(length || READ_DEFAULT, resultRoom(agent) - HOST_LINES_ROOM);
    const [from, to] = [startOfCharacter(text, offset), startOfCharacter(text, Math.min(offset + most, text.length))];
    const part = text.slice(from, to);
    return part.length === text.length ? part : `[Characters ${from} to ${to} of ${text.length}]\n${part}`;
  },
});

export const startOfCharacter = (text: string, index: number): number =>
  (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;

export const search = tool({
  description:
    "Finds a JavaScript regular expression in a file, a folder or all files: a count, then the first matches with offsets.",
  parameters: z.object({ pattern: z.string().min(1), path: z.string().optional() }),
  async run({ pattern, path }, { workspace, runtime }) {
    const paths = path ? workspace.require(path) : workspace.match("").filter((p) => !p.startsWith(RESULTS_FOLDER));
    const job = { pattern, paths, files: workspace.files, most: MATCHES_MAX, around: MATCH_SURROUNDINGS };
    const found = await runtime.sandbox.search({ ...job, signal: runtime.revoked });
    if ("error" in found) throw new ToolError(found.error);
    const { total, literal, matches } = found;
    return [
      count(total, "match", "matches") +
        (literal ? " of it as plain text, since it is not a valid regular expression" : "") +
        (total > matches.length ? `; the first ${matches.length}:` : ""),
      ...matches.map((match) => `${match.path} at ${match.offset}: ${match.text.replaceAll(/\s{2,}|\n/g, " ")}`),
    ].join("\n");
  },
});

export const writeFile = tool({
  description: "Writes a file.",
  parameters: z.object({ path: z.string(), content: z.string() }),
  async run({ path: written, content }, { workspace }) {
    const path = workspacePath(written);
    if (!path)
      throw new ToolError(
        `${JSON.stringify(written)} is not a file's path inside your folder. Use one like out/a.json.`,
      );
    await workspace.write([[path, content]]);
    return `Wrote ${path} (${count(Buffer.byteLength(content), "byte")}).`;
  },
});

export const editFile = tool({
  description: "Replaces the one occurrence of old in a file with new.",
  parameters: z.object({ path: z.string(), old: z.string().min(1), new: z.string() }),
  async run({ path: written, ...edit }, { workspace }) {
    const { path } = workspace.find(written);
    await workspace.write([[path, replaceOnce(path, await workspace.read(path), edit.old, edit.new)]]);
    return `Edited ${path}.`;
  },
});
