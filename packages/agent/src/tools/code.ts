import { clip, type Language, MEMORY_FOLDER, type Plan } from "@errand/protocol";
import { languageOf, TIME_MS } from "@errand/sandbox";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { noteDeletions } from "../changes/work.ts";
import { ToolError } from "../errors.ts";
import { fit, resultRoom } from "../results.ts";
import { describeFile } from "./files.ts";
import { tool } from "./tool.ts";

const PRINTED_MAX = 6000;
const WRITES_LISTED_MAX = 10;
const NAME_CHARS_MAX = 100;

const LANGUAGES: Record<Language, { title: string; spelt: RegExp; has: string }> = {
  javascript: {
    title: "JavaScript",
    spelt: /^(javascript|js|node(js)?)$/i,
    has: "can import node:fs, over your files, and cheerio.",
  },
  python: { title: "Python", spelt: /^(python3?|py)$/i, has: "has its standard library and bs4." },
  bash: {
    title: "bash",
    spelt: /^(bash|sh|shell)$/i,
    has: "has the usual commands and node, and starts in your folder.",
  },
};

const listed = (words: string[], type: "conjunction" | "disjunction"): string =>
  new Intl.ListFormat("en-GB", { type }).format(words);

function describe(
  languages: Language[],
  { sandboxMs = TIME_MS, mounts = [] }: Pick<Plan, "sandboxMs" | "mounts"> = {},
): string {
  if (languages.length === 0) return "Runs nothing: no language is available to you.";
  const known = languages.map((language) => LANGUAGES[language]);
  const titles = known.map(({ title }) => title);
  const mounted = mounts.map(({ path }) => path).slice(0, WRITES_LISTED_MAX);
  return [
    `Runs ${listed(titles, "disjunction")}, given as code or as a file's path, for up to ${sandboxMs / 1000} s, and returns what it prints.`,
    ...known.map(({ title, has }) => `${known.length > 1 ? title : "It"} ${has}`),
    ...(mounted.length > 0 ? [`Code also sees ${listed(mounted, "conjunction")}, read-only.`] : []),
    `Only files last from one run to the next. Output past ${PRINTED_MAX} characters goes to a file.`,
  ].join(" ");
}

function parametersFor(languages: Language[]): z.ZodType<{ code?: string; path?: string; language?: string }> {
  const choice =
    languages.length > 1
      ? `${listed(languages, "disjunction")}; default: by the path's extension, else ${languages[0]}`
      : `only ${languages[0] ?? "none"}`;
  return z.object({
    code: z.string().optional(),
    path: z.string().optional(),
    language: z.string().optional().describe(choice),
  });
}

/** The languages that this process can run and that the agent's pool allows. */
async function languagesFor({ assignment: { plan, pool }, runtime }: Agent): Promise<Language[]> {
  const allowed = plan.lineup.pools.find(({ name }) => name === pool)?.languages;
  return (await runtime.sandbox.languages()).filter((language) => allowed?.includes(language) ?? true);
}

async function chooseLanguage(agent: Agent, named: string | undefined, path: string | undefined): Promise<Language> {
  const languages = await languagesFor(agent);
  const wanted = named?.trim() ?? (path === undefined ? (languages[0] ?? "javascript") : languageOf(path));
  const language = languages.find((each) => LANGUAGES[each].spelt.test(wanted));
  if (language) return language;
  const others =
    languages.length === 0
      ? "No language is."
      : `The ${languages.length > 1 ? "languages are" : "only language is"} ${listed(languages, "conjunction")}.`;
  throw new ToolError(`${wanted} is not available. ${others}`);
}

function listSome(paths: string[], describe: (path: string) => string): string {
  const rest = paths.length - WRITES_LISTED_MAX;
  return paths.slice(0, WRITES_LISTED_MAX).map(describe).join(", ") + (rest > 0 ? `, and ${rest} more` : "");
}

const describeDropped = (paths: string[]): string =>
  "[Not kept, since your folder holds only files, and links that stay inside it: " +
  `${listSome(paths, (path) => JSON.stringify(clip(path, NAME_CHARS_MAX)))}]`;

export const runCode = tool({
  description: describe(["javascript"]),
  parameters: parametersFor(["javascript"]),
  async tailor(agent) {
    const languages = await languagesFor(agent);
    return { description: describe(languages, agent.assignment.plan), parameters: parametersFor(languages) };
  },
  async run({ code, path, language: named }, agent, key) {
    const { workspace, runtime } = agent;
    const language = await chooseLanguage(agent, named, path);
    if (code === undefined && path === undefined)
      throw new ToolError("Give code, or the path of a file that holds it.");
    const script =
      code === undefined ? { path: workspace.find(path ?? "").path, code: await workspace.read(path ?? "") } : { code };
    const {
      output,
      error,
      changes,
      dropped = [],
    } = await runtime.sandbox.run({
      ...script,
      language,
      files: workspace.files,
      folders: agent.remembers ? [MEMORY_FOLDER.slice(0, -1)] : [],
      timeMs: agent.assignment.plan.sandboxMs,
      signal: runtime.revoked,
    });
    await workspace.write(changes);
    await noteDeletions(
      agent,
      [...changes].flatMap(([changed, text]) => (text === null ? changed : [])),
    );

    const printed = await fit(agent, key, { text: output.trimEnd() }, Math.min(PRINTED_MAX, resultRoom(agent) / 2));
    const written = [...changes].flatMap(([changed, text]) => (text === null ? [] : changed));
    const lines = [
      printed.text && error ? `It had printed:\n${printed.text}` : printed.text,
      written.length > 0 && `[Wrote ${listSome(written, (one) => describeFile(agent, one))}]`,
      dropped.length > 0 && describeDropped(dropped),
      code !== undefined && path !== undefined && "[Ran code, and ignored path]",
    ].filter(Boolean);
    if (error) throw new ToolError([error, ...lines].join("\n"));
    return lines.join("\n") || "[It printed nothing]";
  },
});
