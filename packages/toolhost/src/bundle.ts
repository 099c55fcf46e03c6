import { readFileSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, extname, isAbsolute, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { builtFile, UsageError } from "@errand/protocol";
import type { BuildFailure, Message, Plugin } from "esbuild";

const ERRORS_SHOWN = 5;
/** What a module gets for `import … from "errand"`, whether or not it is installed there. */
const LIBRARY = "packages/sdk/src/tool.js";
const PLACE = "__errand_place";

/**
 * Bundles a user's TypeScript or JavaScript module into one ES module, which can be imported from anywhere. A
 * `portable` bundle includes its packages. Any other bundle loads them from where they are installed, native addons
 * included.
 */
export async function bundleModule(path: string, { portable }: { portable: boolean }): Promise<string> {
  const file = resolve(path);
  const found = await stat(file).catch(() => undefined);
  if (!found?.isFile()) {
    throw new UsageError(`${file} ${found ? "is a folder" : "does not exist"}. Give the path of a .ts or .js file.`);
  }
  const { root }: { root: string } = JSON.parse(readFileSync(builtFile("origin.json"), "utf8"));
  // esbuild finds its binary beside its own files, so it cannot be part of a bundle.
  const esbuild: typeof import("esbuild") = createRequire(join(root, "package.json"))("esbuild");
  const base = portable ? "process.execPath" : JSON.stringify(file);
  try {
    const { outputFiles } = await esbuild.build({
      entryPoints: [file],
      absWorkingDir: dirname(file),
      bundle: true,
      write: false,
      platform: "node",
      format: "esm",
      target: "node22",
      // Node's own conditions, without the bundlers' "module".
      conditions: [],
      minify: portable,
      // So that an error can name its line.
      ...(portable && { sourcemap: "inline", sourcesContent: false, footer: { js: "//# sourceURL=errand:policy" } }),
      keepNames: true,
      logLevel: "silent",
      banner: { js: `const require = process.getBuiltinModule("node:module").createRequire(${base});` },
      define: { "import.meta": PLACE, __dirname: `${PLACE}.dirname`, __filename: `${PLACE}.filename` },
      plugins: [packages(root, portable), places],
    });
    return outputFiles.map(({ text }) => text).join("");
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    const lines = errors.slice(0, ERRORS_SHOWN).map((message) => describe(message, file));
    throw new UsageError(lines.join("\n"));
  }
}

function packages(root: string, portable: boolean): Plugin {
  return {
    name: "packages",
    setup(build): void {
      build.onResolve({ filter: /^errand$/ }, ({ path }) => ({ path, namespace: "library" }));
      build.onLoad({ filter: /^/, namespace: "library" }, async () => ({
        contents: await readFile(join(root, LIBRARY)),
      }));
      build.onResolve({ filter: /^[^./]|\.node$/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
        if (pluginData === root || kind === "entry-point") return undefined;
        const from = { kind, importer, resolveDir, pluginData: root };
        let found = await build.resolve(path, from);
        if (!found.path && /^zod($|\/)/.test(path)) found = await build.resolve(path, { ...from, resolveDir: root });
        if (!isAbsolute(found.path)) return undefined;
        if (portable || !/[\\/]node_modules[\\/].*\.[cm]?js$|\.node$/.test(found.path)) {
          return { path: found.path, sideEffects: found.sideEffects };
        }
        return { path: kind.startsWith("require") ? found.path : pathToFileURL(found.path).href, external: true };
      });
    },
  };
}

/**
 * Gives each file its own `import.meta`, `__dirname` and `__filename`. The definition goes on the file's first line, so
 * that no line moves.
 */
const places: Plugin = {
  name: "places",
  setup(build): void {
    build.onLoad({ filter: /\.([cm]?[jt]s|[jt]sx)$/, namespace: "file" }, async ({ path }) => {
      const text = await readFile(path, "utf8");
      if (!/import\.meta|__dirname|__filename/.test(text)) return undefined;
      const place = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
      const contents = `const ${PLACE} = ${JSON.stringify(place)};${text.replace(/^\uFEFF?(#!.*)?/, "")}`;
      return { contents, loader: extname(path).replace(/^\.[cm]?/, "") as "js" | "jsx" | "ts" | "tsx" };
    });
  },
};

function describe({ text, location }: Message, entry: string): string {
  const where = location ? `${resolve(dirname(entry), location.file)}:${location.line}` : entry;
  return `${where}: ${text.replace(/\.$/, "")}. ${fixFor(text)}`;
}

function fixFor(problem: string): string {
  const [, missing] = /^Could not resolve "(.*)"/.exec(problem) ?? [];
  if (missing && /^[./]/.test(missing)) return "Correct the path, which starts from that file's folder.";
  if (missing) return `Install it in that file's project: npm install ${/^(@[^/]*\/)?[^/]*/.exec(missing)?.[0]}`;
  if (problem.includes('"library:errand"'))
    return "A module can import `tool` from errand, and types with `import type`.";
  if (problem.includes('".node" files')) return "A native addon cannot travel with a run. Do without it here.";
  if (problem.startsWith("No loader")) return "Use a .ts, .js or .json file.";
  return "Correct that line.";
}
