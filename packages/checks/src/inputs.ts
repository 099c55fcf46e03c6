/* Reads the inputs and the tools' results for the checks. */
import { bytesOf, type FileRef, type Files, type MadeCall, textOf } from "@errand/protocol";
import { MB } from "./limits.ts";
import { factsOf, type TextFile } from "./records/format.ts";
import type { ToolUse } from "./tool-results.ts";

export interface ToolCalls {
  calls: MadeCall[];
  read(ref: FileRef): Promise<string>;
}

/** A file on its way to a thread. A large text travels as UTF-8, so that only the thread holds it as a string. */
export type PackedFile = Omit<TextFile, "text"> & { text: string | Uint8Array };

/** The bytes of text, which are known before any file is read. */
export const sizeOf = (inputs: Files | undefined, tools?: ToolCalls): number =>
  [...(inputs?.refs.values().map(textOf) ?? []), ...(tools?.calls.map(({ result }) => result) ?? [])].reduce(
    (sum, ref) => sum + (ref?.size ?? 0),
    0,
  );

export async function readInput(inputs: Files, path: string): Promise<TextFile> {
  return { path, text: await inputs.read(path), ...factsOf(inputs.refs.get(path)) };
}

export async function readAll(inputs: Files): Promise<TextFile[]> {
  const files: TextFile[] = [];
  for (const path of inputs.refs.keys()) files.push(await readInput(inputs, path));
  return files;
}

export async function readPacked(inputs: Files): Promise<PackedFile[]> {
  const files: PackedFile[] = [];
  for (const [path, ref] of inputs.refs) {
    const text = textOf(ref);
    if (text && text.size >= MB) files.push({ path, text: await inputs.blobs.bytes(text), ...factsOf(ref) });
    else files.push(await readInput(inputs, path));
  }
  return files;
}

/** Frees the bytes at once, since they are the thread's own copy. */
export function unpack({ text: content, ...file }: PackedFile): TextFile {
  if (typeof content === "string") return { ...file, text: content };
  const text = bytesOf(content).toString();
  (content.buffer as ArrayBuffer).transfer(0);
  return { ...file, text };
}

export async function readToolUses(tools: ToolCalls | undefined): Promise<ToolUse[]> {
  const uses: ToolUse[] = [];
  for (const call of tools?.calls ?? [])
    uses.push({ ...call, ...factsOf(call.result), result: call.result && (await tools?.read(call.result)) });
  return uses;
}
