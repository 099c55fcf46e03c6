import { dirname, join } from "pathe";
import { builtins } from "./builtins.ts";
import { type Script, scripts, syntaxError } from "./errors.ts";
import { process } from "./process.ts";
import { LINK, rewrite } from "./rewrite.ts";
import { tree } from "./tree.ts";
import { fileURLToPath, fileUrl } from "./url.ts";

type Namespace = Record<string, unknown>;

/** Where code that is not a file appears to be. */
const INLINE = "_inline.js";
const ENDINGS = ["", ".js", ".mjs", ".cjs", ".json", "/index.js"];

const evaluateGlobally: (code: string) => (...args: unknown[]) => () => unknown = Reflect.get(globalThis, "eval");
const modules = new Map<string, Module>();
/**
 * Keeps promises alive. isolated-vm forgets a rejection once its promise is collected, as that of an un-awaited
 * `main()` could be.
 */
const kept: unknown[] = [];
let main: Module | undefined;
let cells = 0;

builtins.set("module", () => ({
  createRequire: (from: string | URL) =>
    requireFrom(String(from).startsWith("file:") ? fileURLToPath(from) : `${from}`),
}));

/** One file of code. It is also the `module` that the code sees. */
class Module {
  exports: unknown = {};
  /** The result of evaluating the module: a promise, unless the module was loaded with `require`. */
  result: unknown;
  readonly filename: string;
  #isEsm = false;

  constructor(path: string) {
    this.filename = join("/", path);
    modules.set(this.filename, this);
  }

  get namespace(): Namespace {
    return this.#isEsm ? (this.exports as Namespace) : namespaceOf(this.exports);
  }

  evaluate(text: string, async: boolean): void {
    const source = text.replace(/^\ufeff/, "");
    if (this.filename.endsWith(".json") && this !== main) {
      this.exports = JSON.parse(source);
      return;
    }
    const url = fileUrl(this.filename);
    const script: Script = {
      name: this.filename === `/${INLINE}` ? undefined : this.filename.slice(1),
      source,
      headChars: 0,
    };
    scripts.set(url, script);
    const { head, body } = this.#rewrite(script, async);
    // Two functions deep, so that the code may declare its own `require` or `__dirname`.
    const opening = `(function(${LINK},require,module,exports,__filename,__dirname){return ${async ? "async " : ""}function(){${head}`;
    script.headChars = opening.length;
    const make = evaluateGlobally(`${opening}${body}\n}})\n//# sourceURL=${url}`);
    const { filename, exports } = this;
    this.result = make(this.#link(script), requireFrom(filename), this, exports, filename, dirname(filename)).call(
      exports,
    );
  }

  #rewrite(script: Script, async: boolean): ReturnType<typeof rewrite> {
    try {
      return rewrite(script.source, { main: this === main, async, cell: this === main && cells > 0 });
    } catch (error) {
      throw syntaxError(error, fileUrl(this.filename));
    }
  }

  /** What rewritten code calls in place of `import` and `export`. */
  #link(script: Script): object {
    const { filename } = this;
    const define = (name: string, get: () => unknown): void => {
      this.#isEsm = true;
      Object.defineProperty(this.exports, name, { get, enumerable: true, configurable: true });
    };
    return {
      meta: { url: fileUrl(filename), filename, dirname: dirname(filename), main: this === main },
      export: define,
      exportAll: (from: Namespace): void => {
        const isNew = (name: string): boolean => name !== "default" && !Object.hasOwn(this.exports as object, name);
        for (const name of Object.keys(from).filter(isNew)) define(name, () => from[name]);
      },
      at: (offset: number): void => {
        script.importOffset = offset;
      },
      keep: (value: unknown): number => kept.push(value instanceof Promise && value),
      declare: (names: string[]): void => {
        for (const name of names) if (!(name in globalThis)) Reflect.set(globalThis, name, undefined);
      },
      take,
      loadNow: (specifier: string): Namespace => find(specifier, filename, false).namespace,
      load: (specifier: string) => importFrom(specifier, filename, false),
      dynamic: (specifier: unknown) => importFrom(String(specifier), filename, true),
    };
  }
}

function namespaceOf(exports: unknown): Namespace {
  const named = Object(exports) === exports && !Array.isArray(exports) ? (exports as Namespace) : {};
  return { ...named, default: named.__esModule && "default" in named ? named.default : exports };
}

function take(namespace: Namespace, name: string, specifier: string): unknown {
  if (name in namespace) return namespace[name];
  throw new SyntaxError(`'${specifier}' has no export '${name}'. It has: ${Object.keys(namespace).join(", ")}.`);
}

type Found = Pick<Module, "exports" | "namespace" | "result">;

function find(specifier: string, importer: string, async: boolean): Found {
  const builtin = builtins.get(specifier.replace(/^node:/, ""));
  if (builtin) return { exports: builtin(), namespace: namespaceOf(builtin()), result: undefined };
  const path = resolve(specifier, importer);
  const known = modules.get(`/${path}`);
  if (known) return known;
  const module = new Module(path);
  try {
    module.evaluate(tree.read(path), async);
  } catch (error) {
    modules.delete(module.filename);
    throw error;
  }
  return module;
}

function resolve(specifier: string, importer: string): string {
  const written = specifier.startsWith("file:") ? fileURLToPath(specifier) : specifier;
  const isRelative = /^\.\.?(\/|$)/.test(written);
  const base = tree.locate(isRelative ? `${dirname(importer)}/${written}` : written);
  const candidates = base === undefined ? [] : ENDINGS.map((ending) => (base + ending).replace(/^\//, ""));
  const path = candidates.find((candidate) => tree.sizes.has(candidate));
  if (path !== undefined) return path;
  const hint =
    isRelative || written.startsWith("/")
      ? tree.suggest(base ?? written)
      : `There is no network and nothing can be installed. Available: ${[...builtins.keys()].join(", ")}, and your own files.`;
  throw Object.assign(new Error(`Cannot find module '${specifier}'. ${hint}`), { code: "MODULE_NOT_FOUND" });
}

/** A static import of a module that has already begun does not wait for it, or a cycle would wait for ever. */
async function importFrom(specifier: string, importer: string, dynamic: boolean): Promise<Namespace> {
  const before = modules.size;
  const found = find(specifier, importer, true);
  if (modules.size > before || (dynamic && found !== main)) await found.result;
  return found.namespace;
}

function requireFrom(importer: string): object {
  return Object.assign((specifier: string): unknown => find(specifier, importer, false).exports, {
    main,
    resolve: (specifier: string): string => `/${resolve(specifier, importer)}`,
  });
}

/** Starts the job's own code. A module that is to be called is not `main`, so its command-line part stays off. */
export function start(code: string, path: string | undefined, isMain: boolean): Module {
  const module = new Module(path ?? INLINE);
  if (isMain) {
    main = module;
    process.argv.push(module.filename);
  }
  module.evaluate(code, true);
  return module;
}

/** Starts a session's next cell. Files may have changed since the last cell, so they are imported afresh. */
export function startCell(code: string): Module {
  modules.clear();
  kept.length = 0;
  main = new Module(`cell-${++cells}`);
  main.evaluate(code, true);
  return main;
}
