import { digest } from "@errand/protocol";

/** The longest tool name that every provider takes. */
const NAME_LENGTH_MAX = 64;
const HASH_LENGTH = 8;

interface Origin {
  source: string;
  original: string;
}

const plain = (name: string): string => name.replace(/[^\w-]/g, "_");

function hashed(name: string, { source, original }: Origin): string {
  const hash = digest(JSON.stringify([source, original])).slice(0, HASH_LENGTH);
  return `${name.slice(0, NAME_LENGTH_MAX - HASH_LENGTH - 1)}_${hash}`;
}

const fitted = (name: string, tool: Origin): string => (name.length > NAME_LENGTH_MAX ? hashed(name, tool) : name);

/** The ways to name a tool, from the best name to a name that cannot clash. */
const CHOICES: ((tool: Origin) => string | undefined)[] = [
  ({ original }) => (original === plain(original) && original.length <= NAME_LENGTH_MAX ? original : undefined),
  (tool) => fitted(plain(tool.original), tool),
  (tool) => fitted(plain(`${tool.source}_${tool.original}`), tool),
  (tool) => hashed(plain(`${tool.source}_${tool.original}`), tool),
];

/**
 * Gives each tool a unique legal name, and sorts the tools by name. A name that two tools want goes to neither, so
 * their order plays no part.
 */
export function named<Tool extends Origin>(tools: Tool[], taken: string[]): (Tool & { name: string })[] {
  const used = new Set(taken);
  const names = new Map<Tool, string>();
  for (const choose of CHOICES) {
    const unnamed = tools.filter((tool) => !names.has(tool));
    for (const [name, [tool, rival]] of Map.groupBy(unnamed, choose)) {
      if (!name || !tool || used.has(name)) continue;
      used.add(name);
      if (!rival) names.set(tool, name);
    }
  }
  return Array.from(names, ([tool, name]) => ({ name, ...tool })).sort((a, b) => (a.name < b.name ? -1 : 1));
}
