import { type AnyNode, type Identifier, type Literal, type ModuleDeclaration, type Pattern, parse } from "acorn";

/** The name under which rewritten code finds its `Link`. */
export const LINK = "__link";

interface Edit {
  start: number;
  end: number;
  text: string;
}

/**
 * Turns a file that may mix ES modules with CommonJS into the body of a function, with every line where it was.
 * Neither of V8's own forms would do: a module has no top-level `return` or sloppy mode, a script no `import`.
 * In a `main` file the value of a closing expression is returned. In a session's `cell`, the top-level names become
 * globals, which outlast the function and which a later cell may declare again.
 */
export function rewrite(
  source: string,
  options: { main: boolean; async: boolean; cell: boolean },
): { head: string; body: string } {
  const program = parse(source, {
    ecmaVersion: "latest",
    allowImportExportEverywhere: true,
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
    allowHashBang: true,
  });
  const rewriter = new Rewriter(source, options.async, options.cell);
  if (source.startsWith("#!")) rewriter.replace(0, 2, "//");
  const statements = program.body.filter(({ type }) => type !== "EmptyStatement");
  for (const statement of statements) rewriter.statement(statement, options.main && statement === statements.at(-1));
  if (options.cell) rewriter.shareInnerVars(statements);
  if (source.includes("import")) rewriter.expressions(program);
  const strict = statements.some((statement) => "directive" in statement && statement.directive === "use strict");
  return { head: `${strict ? '"use strict";' : ""}${rewriter.head()}`, body: rewriter.body() };
}

const quoted = (node: Identifier | Literal): string => JSON.stringify("name" in node ? node.name : node.value);

class Rewriter {
  readonly #source: string;
  readonly #async: boolean;
  readonly #edits: Edit[] = [];
  readonly #exports: string[] = [];
  readonly #imports: string[] = [];

  readonly #cell: boolean;
  readonly #globals: string[] = [];

  constructor(source: string, async: boolean, cell: boolean) {
    this.#cell = cell;
    this.#source = source;
    this.#async = async;
  }

  /** Exports come first, so that modules which import each other find each other's functions. */
  head(): string {
    return [...this.#exports, ...this.#globals, ...this.#imports].join("");
  }

  body(): string {
    let [body, done] = ["", 0];
    for (const { start, end, text } of this.#edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
      body += this.#source.slice(done, start) + text + this.#source.slice(start, end).replace(/[^\n]/g, "");
      done = end;
    }
    return body + this.#source.slice(done);
  }

  replace(start: number, end: number, text: string): void {
    this.#edits.push({ start, end, text });
  }

  statement(node: AnyNode, closing: boolean): void {
    if (node.type === "ExpressionStatement") {
      if (closing && node.expression.type !== "AssignmentExpression") this.#wrap(node, ";return (");
      else if (node.expression.type === "CallExpression") this.#wrap(node, `;${LINK}.keep(`);
    } else if (node.type === "ImportDeclaration" || node.type.startsWith("Export")) {
      this.#declaration(node as ModuleDeclaration);
    } else if (this.#cell) {
      this.#globalize(node);
    }
  }

  #globalize(node: AnyNode): void {
    if (node.type === "FunctionDeclaration" && node.id) {
      this.#globals.push(`globalThis.${node.id.name}=${node.id.name};`);
    } else if (node.type === "ClassDeclaration" && node.id) {
      this.replace(node.start, node.start, `;globalThis.${node.id.name}=`);
      this.replace(node.end, node.end, ";");
    } else if (node.type === "VariableDeclaration" && !node.kind.endsWith("using")) {
      const { start, end, kind, declarations } = node;
      this.#globals.push(`${LINK}.declare(${JSON.stringify(declarations.flatMap(({ id }) => boundNames(id)))});`);
      this.replace(start, start + kind.length, ";(");
      for (const one of declarations) if (!one.init && kind === "let") this.replace(one.end, one.end, "=undefined");
      const close = this.#source[end - 1] === ";" ? end - 1 : end;
      this.replace(close, close, ");");
    }
  }

  /** A `var` in a block or a loop belongs to the whole cell, so its global reads and writes that variable. */
  shareInnerVars(statements: AnyNode[]): void {
    const pending: unknown[] = statements.filter(({ type }) => type.endsWith("Statement"));
    for (const value of pending) {
      if (typeof value !== "object" || value === null) continue;
      const node = value as AnyNode;
      if (/Function|Class/.test(node.type ?? "")) continue;
      const isVar = node.type === "VariableDeclaration" && node.kind === "var";
      for (const name of isVar ? node.declarations.flatMap(({ id }) => boundNames(id)) : []) {
        const access = `get:()=>${name},set:(${LINK})=>{${name}=${LINK}},configurable:true`;
        this.#globals.push(`${name}=globalThis.${name};Object.defineProperty(globalThis,"${name}",{${access}});`);
      }
      for (const inner of Object.values(value)) pending.push(inner);
    }
  }

  /** Finds `import()` and `import.meta`, which become properties of the link. */
  expressions(root: AnyNode): void {
    const pending: unknown[] = [root];
    for (const value of pending) {
      if (typeof value !== "object" || value === null) continue;
      const node = value as AnyNode;
      if (node.type === "ImportExpression" || (node.type === "MetaProperty" && node.meta.name === "import")) {
        this.replace(node.start, node.start + "import".length, node.type === "MetaProperty" ? LINK : `${LINK}.dynamic`);
      }
      for (const inner of Object.values(value)) if (typeof inner === "object") pending.push(inner);
    }
  }

  #declaration(node: ModuleDeclaration): void {
    if (node.type === "ExportDefaultDeclaration") return void this.#default(node);
    if (node.type === "ExportNamedDeclaration" && node.declaration) {
      const { declaration } = node;
      if (this.#cell) this.#globalize(declaration);
      const ids = "declarations" in declaration ? declaration.declarations.map(({ id }) => id) : [declaration.id];
      for (const name of ids.flatMap(boundNames)) this.#export(JSON.stringify(name), name);
      return void this.replace(node.start, declaration.start, ";");
    }
    this.replace(node.start, node.end, ";");
    const from = node.source ? this.#load(node.source, node.start) : undefined;
    const take = (name: string): string => `${LINK}.take(${from},${name},${node.source && quoted(node.source)})`;
    if (node.type === "ExportAllDeclaration") {
      if (node.exported) this.#export(quoted(node.exported), `${from}`);
      else this.#imports.push(`${LINK}.exportAll(${from});`);
      return;
    }
    for (const part of node.specifiers) {
      if (part.type === "ExportSpecifier") {
        this.#export(quoted(part.exported), from ? take(quoted(part.local)) : (part.local as Identifier).name);
      } else {
        const name = part.type === "ImportSpecifier" ? quoted(part.imported) : '"default"';
        const value = part.type === "ImportNamespaceSpecifier" ? from : this.#at(node.start, take(name));
        this.#imports.push(`${this.#cell ? "globalThis." : "const "}${part.local.name}=${value};`);
      }
    }
  }

  #default(node: Extract<ModuleDeclaration, { type: "ExportDefaultDeclaration" }>): void {
    const { declaration } = node;
    const name = declaration.type.endsWith("Declaration") && "id" in declaration ? declaration.id?.name : undefined;
    // Up to the keyword only, because an expression's own start leaves out the brackets around it.
    const end = this.#source.indexOf("default", node.start) + "default".length;
    this.replace(node.start, end, name ? ";" : `;const ${LINK}Default=`);
    if (!name) this.replace(node.end, node.end, ";");
    this.#export('"default"', name ?? `${LINK}Default`);
  }

  #load(specifier: Literal, offset: number): string {
    const name = `${LINK}${this.#imports.length}`;
    const load = `${this.#async ? `await ${LINK}.load` : `${LINK}.loadNow`}(${quoted(specifier)})`;
    this.#imports.push(`const ${name}=${this.#at(offset, load)};`);
    return name;
  }

  /** Imports move to the first line, so each notes where it came from in case it fails. */
  #at(offset: number, expression: string): string {
    return `(${LINK}.at(${offset}),${expression})`;
  }

  #export(name: string, expression: string): void {
    this.#exports.push(`${LINK}.export(${name},()=>${expression});`);
  }

  #wrap({ start, end }: AnyNode, opening: string): void {
    const close = this.#source[end - 1] === ";" ? end - 1 : end;
    this.replace(start, start, opening);
    this.replace(close, close, ");");
  }
}

function boundNames(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((part) => boundNames(part.type === "Property" ? part.value : part));
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "RestElement":
      return boundNames(pattern.argument);
    case "AssignmentPattern":
      return boundNames(pattern.left);
    default:
      return [];
  }
}
