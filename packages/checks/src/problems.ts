import { clip, type KeyPath } from "@errand/protocol";

const LINES_MAX = 20;
const LINE_LENGTH_MAX = 300;
const EXAMPLES_MAX = 3;
const VALUE_LENGTH_MAX = 100;
const NAME_LENGTH_MAX = 60;

/** A mistake in the task. `at` lies under its `output` key. */
export interface Fault {
  at: KeyPath;
  message: string;
}

export { Unreadable } from "@errand/tables";

/** Gathers any number of problems into a few short lines. */
export class Problems {
  readonly #groups = new Map<string, { examples: string[]; total: number }>();
  #total = 0;

  get empty(): boolean {
    return this.#total === 0;
  }

  /** Problems of one `kind` are alike, so only the first few are put into words. */
  add(kind: string, describe: () => string = () => kind): void {
    this.#total++;
    const group = this.#groups.get(kind) ?? { examples: [], total: 0 };
    if (group.total === 0 && this.#groups.size === LINES_MAX) return;
    this.#groups.set(kind, group);
    if (++group.total <= EXAMPLES_MAX) group.examples.push(describe());
  }

  lines(): string[] {
    // Every kind gets a line before any kind gets a second.
    const share = Math.floor(LINES_MAX / this.#groups.size);
    const lines: string[] = [];
    let untold = this.#total;
    for (const { examples, total } of this.#groups.values()) {
      const told = examples.slice(0, share).map((line) => clip(line.replace(/[\r\n]+/g, " "), LINE_LENGTH_MAX));
      const more = total - told.length;
      if (more > 0) told.push(`${told.pop()} (and ${more.toLocaleString("en-US")} more like it)`);
      lines.push(...told);
      untold -= total;
    }
    return untold > 0 ? [...lines, `and ${untold.toLocaleString("en-US")} more`] : lines;
  }
}

export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(clip(value, VALUE_LENGTH_MAX));
  return clip(JSON.stringify(value) ?? "nothing", VALUE_LENGTH_MAX);
}

/** `address.lines[0]`. */
export function showPath(path: KeyPath): string {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${clip(step, NAME_LENGTH_MAX)}`));
  return steps.join("").replace(/^\./, "");
}

/** `record 3, url`, from an index that starts at 0. */
export function place(index: number, ...path: KeyPath): string {
  return path.length > 0 ? `record ${index + 1}, ${showPath(path)}` : `record ${index + 1}`;
}
