import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./project.ts";

/** The block of code that follows `<!-- example: NAME -->` in a page of the manual. */
export function exampleIn(page, name) {
  const text = readFileSync(join(ROOT, "docs", page), "utf8");
  return text.match(new RegExp(`<!-- example: ${name} -->\\s*\`\`\`\\w+\\n(.*?)\`\`\``, "s"))[1];
}
