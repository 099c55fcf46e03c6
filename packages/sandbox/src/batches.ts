import type { Listing } from "./messages.ts";

const BATCH_FILES = 256;

/** Many small files are fetched together, and a large one alone. */
export function* batches(files: Listing, bytesMax: number): Generator<string[]> {
  let [paths, bytes]: [string[], number] = [[], 0];
  for (const [path, size] of files) {
    if (paths.length >= BATCH_FILES || (paths.length > 0 && bytes + size > bytesMax)) {
      yield paths;
      [paths, bytes] = [[], 0];
    }
    paths.push(path);
    bytes += size;
  }
  if (paths.length > 0) yield paths;
}
