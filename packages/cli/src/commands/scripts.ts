import { type App, Session } from "@errand/app";
import { dropScripts } from "@errand/app/scripts";
import { ScriptStore } from "@errand/bus";
import { inert, nearest, oneLine, type SavedScript, type Scripts, UsageError } from "@errand/protocol";
import { localTime, print, printJson, printTable } from "../view/terminal.ts";

/** `errand scripts` */
export async function scripts(
  app: App,
  verb: string,
  [written, id]: string[],
  { json }: { json?: boolean },
): Promise<number> {
  await using session = app.hasRuns ? await Session.open(app) : undefined;
  const all = session ? await ScriptStore.all(session.bus) : [];
  const kept = all.filter(({ scripts }) => scripts.length > 0).sort((a, b) => a.name.localeCompare(b.name));
  const chosen = written === undefined ? undefined : choose(kept, written.trim().normalize(), id);
  const [latest] = chosen?.scripts ?? [];

  if (verb === "read" && chosen && latest) {
    if (json) printJson({ ...listed(chosen.name, latest), code: latest.code });
    else process.stdout.write(process.stdout.isTTY ? inert(latest.code) : latest.code);
  } else if (verb === "rm" && chosen && session) {
    const ids = chosen.scripts.map((script) => script.id);
    await dropScripts(session.bus, chosen.name, ids);
    if (json) printJson({ name: chosen.name, deleted: ids });
    else print(oneLine(`Dropped ${ids.join(", ")} from ${chosen.name}.`));
  } else {
    list(chosen ? [chosen] : kept, json);
  }
  return 0;
}

function choose(all: Scripts[], name: string, id: string | undefined): Scripts {
  const kept = all.find((other) => other.name === name);
  if (!kept) {
    const similar = nearest(
      name,
      all.map((other) => other.name),
    );
    throw new UsageError(`No script is kept under "${name}".${similar ? ` The nearest name is ${similar}.` : ""}`);
  }
  const scripts = kept.scripts.filter((script) => script.id === (id ?? script.id));
  if (scripts.length > 0) return { ...kept, scripts };
  throw new UsageError(`"${name}" has no script ${id}. It has: ${kept.scripts.map((script) => script.id).join(", ")}.`);
}

const listed = (
  name: string,
  { id, path, run, at }: SavedScript,
): Record<"name" | "id" | "path" | "run" | "savedAt", string> => ({
  name,
  id,
  path,
  run,
  savedAt: new Date(at).toISOString(),
});

function list(all: Scripts[], json: boolean | undefined): void {
  const rows = all.flatMap(({ name, scripts }) => scripts.map((script) => listed(name, script)));
  if (json) printJson(rows);
  else if (rows.length === 0) print("No script is kept yet. A task's `reuse` names where its accepted scripts go.");
  else {
    const cells = rows.map(({ name, id, path, run, savedAt }) => [
      oneLine(name),
      id,
      oneLine(path),
      localTime(savedAt),
      run,
    ]);
    printTable([["name", "script", "file", "saved", "by run"], ...cells]);
  }
}
