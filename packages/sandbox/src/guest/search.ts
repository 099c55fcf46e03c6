import type { Found } from "../found.ts";
import { MATCH_CHARS_MAX } from "../limits.ts";
import type { Listing, SandboxJob } from "../messages.ts";
import { ask } from "./host.ts";

const BATCH_FILES = 256;
const BATCH_BYTES = 4_000_000;

export function search({ pattern, files, most, around }: Extract<SandboxJob, { kind: "search" }>): Found {
  const { expression, literal } = compile(pattern);
  const found: Found = { total: 0, literal, hits: [] };
  for (const paths of batches(files)) {
    for (const [index, text] of ask("read", paths).entries()) {
      for (const { 0: whole, index: offset } of text.matchAll(expression)) {
        if (found.total++ >= most) continue;
        const end = offset + whole.length;
        found.hits.push({
          path: paths[index] ?? "",
          offset,
          before: text.slice(Math.max(0, offset - around), offset).replace(/^[\udc00-\udfff]/, ""),
          match: whole.slice(0, MATCH_CHARS_MAX + 1),
          after: text.slice(end, end + around).replace(/[\ud800-\udbff]$/, ""),
        });
      }
    }
  }
  return found;
}

function compile(pattern: string): { expression: RegExp; literal: boolean } {
  const [prefix = "", asked = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern.slice(prefix.length);
  const flags = [...new Set(`gm${asked}`)].join("");
  // Unicode mode is slower and refuses harmless escapes such as `\-`, so only a pattern that needs it gets it.
  const unicode = /\\[pPu]\{|[\ud800-\udbff]/.test(source) ? [`${flags}u`] : [];
  for (const candidate of [...unicode, flags]) {
    try {
      return { expression: new RegExp(source, candidate), literal: false };
    } catch {}
  }
  return { expression: new RegExp(source.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), flags), literal: true };
}

/** Many small files are fetched together, and a large one alone. */
function* batches(files: Listing): Generator<string[]> {
  let [paths, bytes]: [string[], number] = [[], 0];
  for (const [path, size] of files) {
    if (paths.length >= BATCH_FILES || (paths.length > 0 && bytes + size > BATCH_BYTES)) {
      yield paths;
      [paths, bytes] = [[], 0];
    }
    paths.push(path);
    bytes += size;
  }
  yield paths;
}
