import { type KeyPath, messageOf, UsageError } from "@errand/protocol";
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type YAMLError } from "yaml";
import type { z } from "zod";
import { readText } from "./decode.ts";
import { explain, type Problem } from "./explain.ts";
import { shown } from "./paths.ts";

const PROBLEMS_SHOWN_MAX = 10;

const SYNTAX_FIXES: Partial<Record<YAMLError["code"], string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'Put a value that holds ": " in quotes, and check the indentation.',
  TAB_AS_INDENT: "Indent with spaces.",
  DUPLICATE_KEY: "Remove one of the two.",
  MULTIPLE_DOCS: "Remove the --- between them.",
  MISSING_CHAR: "Close the quote or bracket, or put the value in quotes.",
};

/** A user's YAML or JSON file, which can say on what line any of its keys stands. */
export class Source {
  readonly path: string;
  /** Flags may edit it before it is parsed. */
  value: unknown;
  private readonly document: Document;
  private readonly lines = new LineCounter();
  private readonly flags: { at: KeyPath; flag: string }[] = [];

  private constructor(path: string, text: string) {
    this.path = path;
    const schema = path.endsWith(".json") ? "json" : "core";
    this.document = parseDocument(text, { lineCounter: this.lines, prettyErrors: false, merge: true, schema });
    const [error] = this.document.errors;
    if (error) {
      const fix = (schema === "core" && SYNTAX_FIXES[error.code]) || "Check the quotes, commas and indentation there.";
      throw new UsageError(`${this.place(error.pos[0])}: ${error.message.replace(/;.*|\.$/s, "")}. ${fix}`);
    }
    visit(this.document, {
      Alias: (_, alias) => {
        if (alias.resolve(this.document)) return;
        throw new UsageError(`${this.place(alias.range?.[0])}: a value that starts with * needs quotes.`);
      },
    });
    try {
      this.value = this.document.toJS();
      JSON.stringify(this.value);
    } catch (cause) {
      throw new UsageError(`${this.place(0)}: ${messageOf(cause).split("\n")[0]}. Write it out without aliases.`, {
        cause,
      });
    }
  }

  static async read(path: string): Promise<Source> {
    return new Source(path, await readText(path));
  }

  /** A value that a program gave. It has no lines, and is trusted as a flag is. `name` stands in its errors. */
  static of(value: unknown, path: string, name: string): Source {
    const source = new Source(path, "");
    source.value = value;
    source.attribute([], name);
    return source;
  }

  parse<T>(schema: z.ZodType<T>): T {
    const result = explain(schema, this.value ?? {});
    if ("problems" in result) throw this.error(result.problems);
    return result.value;
  }

  error(problems: Problem[]): UsageError {
    return new UsageError(
      problems
        .slice(0, PROBLEMS_SHOWN_MAX)
        .map((problem) => this.describe(problem))
        .join("\n"),
    );
  }

  describe({ at, message }: Problem): string {
    return [this.flagAt(at) ?? this.place(this.find(at).offset), at.join("."), message].filter(Boolean).join(": ");
  }

  /** Runs `act`, and adds file and line to what it finds wrong: at the error's own key path, or else at `at`. */
  async blame<T>(at: KeyPath | undefined, act: () => T | Promise<T>): Promise<T> {
    try {
      return await act();
    } catch (error) {
      const path = error instanceof UsageError && (error.at ?? at);
      throw path ? this.error([{ at: path, message: messageOf(error) }]) : error;
    }
  }

  /** Records that a flag, and not the file, gave what lies at and under a key. */
  attribute(at: KeyPath, flag: string): void {
    this.flags.push({ at, flag });
  }

  flagAt(at: KeyPath): string | undefined {
    const onOnePath = (other: KeyPath): boolean =>
      other.every((key, index) => index >= at.length || `${at[index]}` === `${key}`);
    return this.flags.findLast((flag) => onOnePath(flag.at) && (flag.at.length <= at.length || !this.find(at).node))
      ?.flag;
  }

  /** What YAML cut from an unquoted value as a comment, where that looks unmeant: `ul #jobs`, `the #1 item`. */
  lostText(at: KeyPath): string | undefined {
    const { node } = this.find(at);
    return isScalar(node) && node.type === "PLAIN" && /^\S/.test(node.comment ?? "") ? `#${node.comment}` : undefined;
  }

  /** The node at a path, and the offset of the deepest key on that path which the file has. */
  private find(at: KeyPath): { node: unknown; offset: number | undefined } {
    let node: unknown = this.document.contents;
    let offset = isNode(node) ? node.range?.[0] : 0;
    for (const key of at) {
      const pair = isMap(node) ? node.items.find((item) => `${item.key}` === `${key}`) : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range?.[0];
    }
    return { node, offset };
  }

  private place(offset = 0): string {
    return `${shown(this.path)}:${this.lines.linePos(offset).line}`;
  }
}
