import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { buffer as readStream } from "node:stream/consumers";
import { type App, Session } from "@errand/app";
import { Memory } from "@errand/bus";
import {
  bytesOf,
  count,
  type FileData,
  type FileRef,
  inert,
  isSameFile,
  nearest,
  oneLine,
  plainText,
  refOf,
  UsageError,
  workspacePath,
} from "@errand/protocol";
import { readFileOrText, readText } from "@errand/task";
import { localTime, print, printJson, printTable } from "../view/terminal.ts";

/** `errand memory` */
export async function memory(
  app: App,
  verb: string,
  [name, written, file]: string[],
  { json }: { json?: boolean },
): Promise<number> {
  const path = written === undefined ? undefined : workspacePath(written);
  if (written !== undefined && !path)
    throw new UsageError(`"${written}" is not a path inside a memory. Give one like notes.md.`);
  if (name?.trim() === "") throw new UsageError("The memory's name is blank. `errand memory` lists the names.");
  if (name === undefined && !app.hasRuns) return listNames([], json);
  await using session = await Session.open(app);
  if (name === undefined) return listNames(await Memory.all(session.bus), json);

  const folder = new Memory(session.bus, name.trim().normalize());
  const done = (what: string, paths: string[]): void =>
    json
      ? printJson({ name: folder.name, [what]: paths })
      : print(oneLine(`${paths.join(", ") || "Nothing"} ${what} in the memory ${folder.name}.`));
  if (verb === "write" && path) {
    await folder.write(
      path,
      file === undefined || file === "-" ? await readStream(process.stdin) : await readFileOrText(resolve(file)),
    );
    done("saved", [path]);
  } else if (verb === "edit" && path) {
    done("saved", (await edit(folder, path)) ? [path] : []);
  } else {
    const files = await select(folder, path, async () => (await Memory.all(session.bus)).map((other) => other.name));
    if (verb === "list") listFiles(files, json);
    if (verb === "read" && files[0]) printFile(files[0].file, json);
    if (verb !== "rm") return 0;
    for (const one of files) await folder.write(one.path, null);
    done(
      "deleted",
      files.map((one) => one.path),
    );
  }
  return 0;
}

type Files = Awaited<ReturnType<Memory["files"]>>;

async function select(folder: Memory, path: string | undefined, names: () => Promise<string[]>): Promise<Files> {
  const all = await folder.files();
  const files = all.filter((file) => file.path === (path ?? file.path));
  if (files.length > 0) return files;
  const isEmpty = all.length === 0;
  const similar = isEmpty
    ? nearest(folder.name, await names())
    : nearest(
        path ?? "",
        all.map((file) => file.path),
      );
  const absent = isEmpty ? `There is no memory "${folder.name}".` : `The memory "${folder.name}" has no file ${path}.`;
  throw new UsageError(`${absent} ${similar ? `The nearest is ${similar}.` : "No run has saved any."}`);
}

function listNames(files: Files, json: boolean | undefined): number {
  const memories = Array.from(
    Map.groupBy(files, ({ name }) => name),
    ([name, own]) => ({
      name,
      files: own.length,
      updatedAt: new Date(Math.max(...own.map(({ at }) => at))).toISOString(),
    }),
  ).sort((a, b) => a.name.localeCompare(b.name));
  if (json) printJson(memories);
  else if (memories.length === 0)
    print("Nothing is remembered yet. A task's `memory` names a folder that outlives its runs.");
  else
    printTable([
      ["memory", "holds", "changed"],
      ...memories.map((one) => [oneLine(one.name), count(one.files, "file"), localTime(one.updatedAt)]),
    ]);
  return 0;
}

function listFiles(files: Files, json: boolean | undefined): void {
  const listed = files.map(({ path, file, at, by }) => ({
    path,
    bytes: Buffer.byteLength(file.content),
    updatedAt: new Date(at).toISOString(),
    run: by ?? null,
  }));
  if (json) printJson(listed);
  else
    printTable(
      [
        ["file", "bytes", "changed", "by"],
        ...listed.map((one) => [
          oneLine(one.path),
          `${one.bytes}`,
          localTime(one.updatedAt),
          one.run ? `run ${one.run}` : "a person",
        ]),
      ],
      1,
      2,
    );
}

function printFile({ content }: FileData, json: boolean | undefined): void {
  const text = plainText(content);
  if (json) printJson(text ?? { base64: bytesOf(content).toString("base64") });
  else if (!process.stdout.isTTY) process.stdout.write(content);
  else if (text === undefined) throw new UsageError("That is a binary file. Redirect it to a file with >.");
  else process.stdout.write(inert(text));
}

/** An edit that cannot be saved stays on disk. @returns whether the file changed */
async function edit(folder: Memory, path: string): Promise<boolean> {
  const editor = process.env.VISUAL || process.env.EDITOR;
  if (!editor) throw new UsageError("Set EDITOR to your editor's command, or use `errand memory write`.");
  const file = await folder.read(path);
  const before = file?.link === undefined ? plainText(file?.content ?? "") : undefined;
  if (before === undefined)
    throw new UsageError(`${path} is not a text file. Replace it with \`errand memory write\`.`);
  const scratch = mkdtempSync(join(tmpdir(), "errand-memory-"));
  const copy = join(scratch, basename(path));
  writeFileSync(copy, before);
  // The editor is a command line, as git takes it. The file's name is an argument, and never part of that line.
  const { status } = spawnSync("sh", ["-c", `${editor} "$1"`, editor, copy], { stdio: "inherit" });
  if (status !== 0) throw new Error(`${editor} failed, so nothing was saved. What it left is in ${copy}.`);
  const text = await readText(copy);
  const isChanged = text !== before;
  const mayReplace = (now: FileRef | null): boolean => isSameFile(now, file && refOf(file));
  const refusal =
    isChanged && (await folder.write(path, { ...file, content: text }, { mayReplace }).catch((error: Error) => error));
  if (refusal) {
    const why = refusal instanceof Error ? refusal.message : `${path} was changed while you had it open.`;
    throw new Error(`${why} Nothing was saved, and your version is in ${copy}.`);
  }
  rmSync(scratch, { recursive: true });
  return isChanged;
}
