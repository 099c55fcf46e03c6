import { clip, count, type Language, MEMORY_FOLDER, type Plan } from "@errand/protocol";
import { languageOf, TIME_MS } from "@errand/sandbox";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { noteDeletions } from "../changes/work.ts";
import { ToolError } from "../errors.ts";
import { fit, resultRoom } from "../results.ts";
import { describeFile } from "./files.ts";
import { type CellResult, runCell } from "./session.ts";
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
  lasting = "Only files last from one run to the next.",
): string {
  if (languages.length === 0) return "Runs nothing: no language is available to you.";
  const known = languages.map((language) => LANGUAGES[language]);
  const titles = known.map(({ title }) => title);
  const mounted = mounts.map(({ path }) => path).slice(0, WRITES_LISTED_MAX);
  return [
    `Runs ${listed(titles, "disjunction")}, given as code or as a file's path, for up to ${sandboxMs / 1000} s, and returns what it prints.`,
    ...known.map(({ title, has }) => `${known.length > 1 ? title : "It"} ${has}`),
    ...(mounted.length > 0 ? [`Code also sees ${listed(mounted, "conjunction")}, read-only.`] : []),
    `${lasting} Output past ${PRINTED_MAX} characters goes to a file.`,
  ].join(" ");
}

function parametersFor(
  languages: Language[],
): z.ZodObject<Record<"code" | "path" | "language", z.ZodOptional<z.ZodString>>> {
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

interface Arguments {
  code?: string;
  path?: string;
  language?: string;
  session?: boolean;
}

type Script = { code: string; path?: string };

async function runAlone(agent: Agent, language: Language, script: Script): Promise<CellResult> {
  const { workspace, runtime } = agent;
  const { output, error, changes, dropped } = await runtime.sandbox.run({
    ...script,
    language,
    files: workspace.files,
    folders: agent.remembers ? [MEMORY_FOLDER.slice(0, -1)] : [],
    timeMs: agent.assignment.plan.sandboxMs,
    signal: runtime.revoked,
  });
  await workspace.write(changes);
  return { output, error, dropped, notice: undefined };
}

async function run({ code, path, language: named, session }: Arguments, agent: Agent, key: string): Promise<string> {
  const { workspace } = agent;
  const language = await chooseLanguage(agent, named, path);
  if (code === undefined && path === undefined) throw new ToolError("Give code, or the path of a file that holds it.");
  if (session && language === "bash")
    throw new ToolError("bash has no session. Leave session out, or use another language.");
  const script =
    code === undefined ? { path: workspace.find(path ?? "").path, code: await workspace.read(path ?? "") } : { code };
  const earlier = workspace.changes.length;
  const {
    output,
    error,
    dropped = [],
    notice,
  } = await (session && language !== "bash"
    ? runCell(agent, key, language, script.code)
    : runAlone(agent, language, script));
  const changes = workspace.changes.slice(earlier);
  await noteDeletions(
    agent,
    changes.flatMap(([changed, ref]) => (ref ? [] : changed)),
  );

  const printed = await fit(agent, key, { text: output.trimEnd() }, Math.min(PRINTED_MAX, resultRoom(agent) / 2));
  const written = changes.flatMap(([changed, ref]) => (ref ? changed : []));
  const lines = [
    notice,
    printed.text && error ? `It had printed:\n${printed.text}` : printed.text,
    written.length > 0 && `[Wrote ${listSome(written, (one) => describeFile(agent, one))}]`,
    dropped.length > 0 && describeDropped(dropped),
    code !== undefined && path !== undefined && "[Ran code, and ignored path]",
  ].filter(Boolean);
  if (error) throw new ToolError([error, ...lines].join("\n"));
  return lines.join("\n") || "[It printed nothing]";
}

export const runCode = tool<Arguments>({
  description: describe(["javascript"]),
  parameters: parametersFor(["javascript"]),
  async tailor(agent) {
    const languages = await languagesFor(agent);
    return { description: describe(languages, agent.assignment.plan), parameters: parametersFor(languages) };
  },
  run,
});

const SESSION = { session: z.boolean().optional() };
const LASTING =
  "With session: true, top-level variables last from one such call to your next in that language; otherwise only files do.";

function describeCalls({ assignment: { tools, plan } }: Agent): string {
  const model = plan.lineup.pools[0]?.model;
  if (!model || !tools.includes("delegate")) return "";
  return (
    " Code in a session can also call `llm(prompt, { schema })` and `delegate({ task, files, … })`. llm gives one reply of " +
    `the first pool's model, which sees only the prompt, of up to ${count(model.contextWindow, "token")}: its text or, with the ` +
    "optional JSON Schema, the checked value. It throws if it fails, and does not count as an agent. delegate gives the worker's report. " +
    "JavaScript awaits both, and Python calls them plainly. Given a list, each runs them all at once and gives a list. " +
    "Waiting for them does not count towards the time, and you see only what the code prints."
  );
}

/** `run_code` under `strategy: recursive`. */
export const runCodeWithSessions = tool<Arguments>({
  ...runCode,
  parameters: parametersFor(["javascript"]).extend(SESSION),
  async tailor(agent) {
    const languages = await languagesFor(agent);
    return {
      description: describe(languages, agent.assignment.plan, LASTING) + describeCalls(agent),
      parameters: parametersFor(languages).extend(SESSION),
    };
  },
});
