import { batches } from "../batches.ts";
import type { Found } from "../found.ts";
import { MATCH_CHARS_MAX } from "../limits.ts";
import type { SandboxJob } from "../messages.ts";
import { ask } from "./host.ts";

const BATCH_BYTES = 4_000_000;

export function search({ pattern, files, most, around }: Extract<SandboxJob, { kind: "search" }>): Found {
  const { expression, literal } = compile(pattern);
  const found: Found = { total: 0, literal, hits: [] };
  for (const paths of batches(files, BATCH_BYTES)) {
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
