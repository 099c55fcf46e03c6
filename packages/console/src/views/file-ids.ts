import { FileRef } from "@errand/protocol";
import { missing } from "../problems.ts";

/** What a link calls a file: its bytes, whether those are binary, and the text that is read in their place. */
export const idOf = ({ hash, size, binary, text }: FileRef): string =>
  `${hash}-${size}${binary ? "-binary" : ""}${text ? `-${text.hash}-${text.size}` : ""}`;

export function refFrom(id = ""): FileRef {
  const [, hash, size, binary, textHash, textSize] = id.match(/^(\w+)-(\d{1,9})(-binary)?(?:-(\w+)-(\d{1,9}))?$/) ?? [];
  const text = textHash && { hash: textHash, size: Number(textSize) };
  const ref = FileRef.safeParse({ hash, size: Number(size), binary: binary !== undefined, text });
  return ref.data ?? missing("This link names no file.");
}
