import { z } from "zod";
import { fit, resultRoom } from "../results.ts";
import { describeFiles } from "./files.ts";
import { ToolError, tool } from "./tool.ts";

const PRINTED_MAX = 6000;
const WRITES_LISTED_MAX = 10;

export const runCode = tool({
  description:
    "Runs JavaScript, given as code or as a file's path, for up to 20 s, and returns what it prints. It can import node:fs, " +
    `over your files, and cheerio. Only files last from one run to the next. Output past ${PRINTED_MAX} characters goes to a file.`,
  parameters: z.object({
    code: z.string().optional(),
    path: z.string().optional(),
    language: z.string().optional().describe("only javascript"),
  }),
  async run({ code, path, language = "javascript" }, agent, key) {
    const { workspace, world } = agent;
    if (!/^(javascript|js|node(js)?)$/i.test(language)) {
      throw new ToolError(`${language} is not available. The only language is javascript.`);
    }
    if (code === undefined && path === undefined)
      throw new ToolError("Give code, or the path of a file that holds it.");
    const script =
      code === undefined ? { path: workspace.find(path ?? "").path, code: await workspace.read(path ?? "") } : { code };
    const { output, error, changes } = await world.sandbox.run({
      ...script,
      files: workspace.files,
      signal: world.revoked,
    });
    await workspace.write(changes);

    const printed = await fit(agent, key, { text: output.trimEnd() }, Math.min(PRINTED_MAX, resultRoom(agent) / 2));
    const written = [...changes].flatMap(([changed, text]) => (text === null ? [] : changed));
    const lines = [
      printed.text && error ? `It had printed:\n${printed.text}` : printed.text,
      written.length > 0 && `[Wrote ${describeFiles(agent, written, WRITES_LISTED_MAX).replaceAll("\n", ", ")}]`,
      code !== undefined && path !== undefined && "[Ran code, and ignored path]",
    ].filter(Boolean);
    if (error) throw new ToolError([error, ...lines].join("\n"));
    return lines.join("\n") || "[It printed nothing]";
  },
});
