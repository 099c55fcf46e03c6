import { isUtf8 } from "node:buffer";
import { count, RESULTS_FOLDER, TEXT_FOLDER } from "@errand/protocol";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import { resultRoom } from "../results.ts";
import { replaceOnce } from "./replace.ts";
import { tool } from "./tool.ts";
import { adviceOnSeeing } from "./view.ts";

const LISTED_MAX = 200;
const READ_DEFAULT = 6000;
/** Left free in a result for the lines that the host adds. */
const HOST_LINES_ROOM = 400;
const MATCHES_MAX = 15;
const MATCH_SURROUNDINGS = 100;

const ABOUT_TEXTS =
  'read_file and search see the text of a file that is marked "with text". Code reads the file\'s own bytes, and finds ' +
  `that text in UTF-8 at /${TEXT_FOLDER}PATH.txt.`;

export function describeFile({ workspace }: Agent, path: string): string {
  const { size = 0, link, binary, text, urls } = workspace.refs.get(path) ?? {};
  if (link !== undefined) return `${path} (link to ${link})`;
  return `${path} (${[count(size, "byte"), binary && "binary", text && "with text", urls && `from ${urls.at(-1)}`].filter(Boolean).join(", ")})`;
}

export function describeFiles(agent: Agent, paths: string[], most: number): string {
  const lines = paths.slice(0, most).map((path) => describeFile(agent, path));
  if (paths.length > most) lines.push(`and ${paths.length - most} more`);
  if (paths.some((path) => agent.workspace.refs.get(path)?.text)) lines.push(ABOUT_TEXTS);
  return lines.join("\n");
}

export const listFiles = tool({
  description: "Lists your files, with sizes.",
  parameters: z.object({ glob: z.string().optional() }),
  async run({ glob = "" }, agent) {
    const paths = agent.workspace.match(glob);
    if (paths.length > 0) return describeFiles(agent, paths, LISTED_MAX);
    agent.workspace.locate(glob);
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
    const text = await agent.workspace.read(path, adviceOnSeeing(agent));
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
    // A lone file that has no text is refused, with the reason.
    if (path && paths.length === 1 && workspace.refs.get(paths[0] ?? "")?.binary) await workspace.read(paths[0] ?? "");
    const unread = paths.filter((one) => workspace.refs.get(one)?.binary && !workspace.refs.get(one)?.text);
    const job = { pattern, paths, files: workspace.files, most: MATCHES_MAX, around: MATCH_SURROUNDINGS };
    const found = await runtime.sandbox.search({ ...job, signal: runtime.revoked });
    if ("error" in found) throw new ToolError(found.error);
    const { total, literal, matches } = found;
    return [
      count(total, "match", "matches") +
        (literal ? " of it as plain text, since it is not a valid regular expression" : "") +
        (total > matches.length ? `; the first ${matches.length}:` : ""),
      ...matches.map((match) => `${match.path} at ${match.offset}: ${match.text.replaceAll(/\s{2,}|\n/g, " ")}`),
      ...(unread.length > 0 ? [`[Not searched: ${count(unread.length, "binary file")}, such as ${unread[0]}]`] : []),
    ].join("\n");
  },
});

export const writeFile = tool({
  description: "Writes a file.",
  parameters: z.object({ path: z.string(), content: z.string() }),
  async run({ path: written, content }, { workspace }) {
    const path = workspace.locate(written);
    if (!path)
      throw new ToolError(
        `${JSON.stringify(written)} is not a file's path inside your folder. Use one like out/a.json.`,
      );
    const replaced = workspace.refs.get(path);
    await workspace.write([[path, { content, executable: replaced && !!replaced.executable }]]);
    return `Wrote ${path} (${count(Buffer.byteLength(content), "byte")}).`;
  },
});

export const editFile = tool({
  description: "Replaces the one occurrence of old in a file with new.",
  parameters: z.object({ path: z.string(), old: z.string().min(1), new: z.string() }),
  async run({ path: written, ...edit }, agent) {
    const { workspace } = agent;
    const { path, ref } = workspace.find(written);
    const text = await workspace.read(path);
    if (ref.binary)
      throw new ToolError(`${path} is a binary file, and its text is only a reading of it. Change it with run_code.`);
    const content = replaceOnce(path, text, edit.old, edit.new);
    const bytes = await workspace.blobs.bytes(ref);
    // Saving the text as UTF-8 would change the rest of the file in a patch, and would lose what did not decode.
    const keepsEncoding = agent.assignment.plan.output?.changes
      ? !bytes.equals(Buffer.from(text))
      : !isUtf8(bytes) && text.includes("\uFFFD");
    const file = keepsEncoding ? { content: editBytes(path, bytes, edit), text: content, binary: false } : { content };
    await workspace.write([[path, { ...file, executable: !!ref.executable }]]);
    return `Edited ${path}.`;
  },
});

/** ASCII is the same in nearly every encoding but UTF-16, so such an edit needs no knowledge of the file's encoding. */
function editBytes(path: string, bytes: Buffer, edit: { old: string; new: string }): Buffer {
  if (bytes.includes(0) || /\P{ASCII}/u.test(edit.old + edit.new))
    throw new ToolError(`${path} is not UTF-8, and this edit would spoil it. Change its bytes with run_code.`);
  return Buffer.from(replaceOnce(path, bytes.toString("latin1"), edit.old, edit.new), "latin1");
}
