import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { count, messageOf, oneLine, UsageError } from "@errand/protocol";
import { packageFile } from "@errand/stack/build";
import { isInside } from "@errand/task";
import { print, printJson } from "../view/terminal.ts";

/** The examples that have another name than their template. */
const EXAMPLES: Record<string, string> = { page: "starter", code: "fix-tests" };
const RECORDING = "recording.json";
const SCHEMA_LINE = "# yaml-language-server: $schema=";
const CREATED_NAMED_MAX = 4;

/** `errand init`: a small task that works as it is, and a config to uncomment. It overwrites nothing. */
export async function init(folder: string, { json, template }: { json?: boolean; template?: string }): Promise<number> {
  if (existsSync(join(folder, "task.yaml"))) {
    throw new UsageError(`${join(folder, "task.yaml")} exists already. Name a new folder: errand init NAME.`);
  }
  const job = template ?? "page";
  const example = packageFile("examples", EXAMPLES[job] ?? job);
  const isLeftOut = (name: string): boolean =>
    name === "errand.yaml" || name.startsWith("generate.") || (name === RECORDING && !template);
  const files = readdirSync(example, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !isLeftOut(entry.name))
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();
  const copies = [
    // A config counts only in the folder that errand is run from.
    { from: packageFile("examples", "starter", "errand.yaml"), to: "errand.yaml" },
    ...files.map((from) => ({ from, to: join(folder, relative(example, from)) })),
  ].filter(({ to }) => !existsSync(to));
  try {
    for (const { from, to } of copies) {
      mkdirSync(dirname(to), { recursive: true });
      writeFileSync(to, to.endsWith(".yaml") ? withSchemaFor(to, readFileSync(from, "utf8")) : readFileSync(from));
    }
  } catch (cause) {
    throw new UsageError(`Cannot write the task: ${messageOf(cause)}. Name a folder that you can write.`, { cause });
  }
  const created = copies.map(({ to }) => to);
  if (json) printJson({ created });
  else print(describeCreated(oneLine(folder), created, template !== undefined));
  return 0;
}

function describeCreated(name: string, created: string[], hasRecording: boolean): string {
  const others = `${join(name, "task.yaml")} and ${count(created.length - 1, "other file")}`;
  return [
    `Created ${created.length > CREATED_NAMED_MAX ? others : oneLine(created.join(", "))}.`,
    ...(hasRecording ? [`With no key:         errand run ${name} --replay ${join(name, RECORDING)}`] : []),
    `Edit the task, then: errand check ${name}`,
    `With a key set:      errand run ${name}`,
  ].join("\n");
}

/** Points editors at the package's schema: by a path that holds on a colleague's machine too, where there is one. */
function withSchemaFor(file: string, text: string): string {
  const marked = text.startsWith(SCHEMA_LINE) ? text : `${SCHEMA_LINE}./task.schema.json\n${text}`;
  return marked.replace(/(?<=\$schema=)\S+\/(\S+)/, (_, name: string) => {
    const own = packageFile("schemas", name);
    const installed = resolve("node_modules", "errand", "schemas", name);
    const schema = existsSync(installed) ? installed : own;
    return (isInside(process.cwd(), schema) ? relative(dirname(file), schema) : schema).replaceAll(" ", "%20");
  });
}
