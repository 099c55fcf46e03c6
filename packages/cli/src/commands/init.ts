import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { messageOf, oneLine, UsageError } from "@errand/protocol";
import { packageFile } from "@errand/stack/build";
import { isInside } from "@errand/task";
import { print, printJson } from "../view/terminal.ts";

/** `errand init`: a small task that works as it is, and a config to uncomment. It overwrites nothing. */
export async function init(folder: string, { json }: { json?: boolean }): Promise<number> {
  if (existsSync(join(folder, "task.yaml"))) {
    throw new UsageError(`${join(folder, "task.yaml")} exists already. Name a new folder: errand init NAME.`);
  }
  const starter = packageFile("examples", "starter");
  // A config counts only in the folder that errand is run from.
  const copies = readdirSync(starter)
    .map((name) => ({ from: join(starter, name), to: name === "errand.yaml" ? name : join(folder, name) }))
    .filter(({ to }) => !existsSync(to));
  try {
    mkdirSync(folder, { recursive: true });
    for (const { from, to } of copies) writeFileSync(to, withSchemaFor(to, readFileSync(from, "utf8")));
  } catch (cause) {
    throw new UsageError(`Cannot write the task: ${messageOf(cause)}. Name a folder that you can write.`, { cause });
  }
  const created = copies.map(({ to }) => to);
  const name = oneLine(folder);
  if (json) printJson({ created });
  else
    print(
      `Created ${oneLine(created.join(", "))}.\nEdit the task, then: errand check ${name}\nWith a key set:      errand run ${name}`,
    );
  return 0;
}

/** Points editors at the package's schema: by a path that holds on a colleague's machine too, where there is one. */
function withSchemaFor(file: string, text: string): string {
  return text.replace(/(?<=\$schema=)\S+\/(\S+)/, (_, name: string) => {
    const own = packageFile("schemas", name);
    const installed = resolve("node_modules", "errand", "schemas", name);
    const schema = existsSync(installed) ? installed : own;
    return (isInside(process.cwd(), schema) ? relative(dirname(file), schema) : schema).replaceAll(" ", "%20");
  });
}
