import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { isBuiltin } from "node:module";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { findIsolatedVm } from "./isolated-vm.js";
import { cacheFolder } from "./programs.js";
import { markUsed, pruneBuilds } from "./prune.js";

const SOURCE = /(?<!\.test)\.([jt]sx?|css)$/;

/** The entries of processes and threads, by the name of their bundle. These bundles share chunks. */
const PROGRAMS = {
  cli: "packages/cli/src/main.ts",
  driver: "packages/cli/src/driver.ts",
  gateway: "services/gateway/src/supervised.ts",
  library: "packages/sdk/src/host/thread.ts",
  supervisor: "packages/stack/src/supervisor.ts",
  service: "packages/stack/src/service.ts",
  judge: "packages/checks/src/thread.ts",
  "tool-host": "packages/toolhost/src/host/main.ts",
  policy: "packages/agent/src/context/thread.ts",
};
/** The sandbox's process is one file, so that it can be confined with little else in view. */
const SANDBOX_HOST = { "sandbox-host": "packages/sandbox/src/host/main.ts" };
/** What a script finds inside an isolate. */
const SANDBOX_GUEST = { "sandbox-guest": "packages/sandbox/src/guest/main.ts" };
/** The parsers of documents and images, which also run inside an isolate. */
const PARSERS = { parsers: "packages/documents/src/guest/main.ts" };
/** The console's page, which becomes `console.js` and `console.css`. */
const CONSOLE_PAGE = { console: "packages/console/src/page/main.tsx" };

/**
 * An `import` of one of Node's modules evaluates all its lazy exports: `node:http` alone loads undici and HTTP/2.
 * @type {import("esbuild").Plugin}
 */
const builtins = {
  name: "builtins",
  setup(build) {
    build.onResolve({ filter: /^[a-z_:/\d]+$/ }, ({ path, kind }) =>
      kind === "import-statement" && isBuiltin(path) ? { path, namespace: "builtin" } : undefined,
    );
    build.onLoad({ filter: /^/, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}");`,
    }));
  },
};

/**
 * zod's messages in sixty languages are half of its size, and every process would load them. zod imports English by itself.
 * @type {import("esbuild").Plugin}
 */
const noLocales = {
  name: "no-locales",
  setup(build) {
    build.onLoad({ filter: /\/zod\/v4\/locales\/index\.js$/ }, () => ({ contents: "export {};" }));
  },
};

/**
 * The clouds' SDKs are loaded from where they are installed. Few runs need them, and AWS's SDK imports its own CommonJS
 * modules on demand, whose named exports a split bundle loses.
 * @type {import("esbuild").Plugin}
 */
const platformSdks = {
  name: "platform-sdks",
  setup(build) {
    const filter = /^(@anthropic-ai\/(bedrock|vertex)-sdk|@azure\/identity|google-auth-library)$/;
    build.onResolve({ filter }, async ({ path, kind, resolveDir, pluginData: isInner }) => {
      if (isInner) return undefined;
      const { path: file, errors } = await build.resolve(path, { kind, resolveDir, pluginData: true });
      return { path: pathToFileURL(file).href, external: true, errors };
    });
  },
};

/**
 * cheerio brings three versions of `entities`, and each unpacks its table of names as it loads, one through `atob`.
 * Every isolate would repeat that work, so the tables are unpacked here.
 * @type {import("esbuild").Plugin}
 */
const entityTables = {
  name: "entity-tables",
  setup(build) {
    build.onLoad({ filter: /\/entities\/\w+\/esm\/generated\/decode-data-\w+\.js$/ }, async ({ path }) => {
      const [[name, table] = []] = Object.entries(await import(pathToFileURL(path).href));
      return { contents: `const table = new Uint16Array(JSON.parse("[${table}]")); export { table as ${name} };` };
    });
  },
};

/**
 * Bundles the sources into the cache, unless that has been done since they last changed. Node does not run
 * TypeScript from node_modules, and one bundle starts several times faster than a tree of modules.
 * @param {string} root
 * @returns {Promise<string>} the folder of bundles
 */
export async function build(root) {
  // When a package is removed, git leaves its node_modules behind in a clone.
  const members = ["packages", "services"]
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(root, group, name)))
    .filter((member) => existsSync(join(member, "src")));
  const builds = join(cacheFolder(), "builds");
  const built = join(builds, fingerprint(root, members));
  markUsed(built);
  if (existsSync(built)) return built;

  mkdirSync(builds, { recursive: true });
  pruneBuilds(builds);
  const draft = mkdtempSync(`${built}-`);
  try {
    await bundle(root, members, draft);
    renameSync(draft, built);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // Another command may have finished the same build first.
    if (!existsSync(built)) throw error;
  }
  return built;
}

/**
 * @param {string} root
 * @param {string[]} members
 * @returns {string}
 */
function fingerprint(root, members) {
  const hash = createHash("sha256");
  /** @type {(path: string) => unknown} */
  const addFile = (path) => hash.update(`${path}\n${readFileSync(path, "utf8")}`);
  /** @type {(folder: string) => void} */
  const addFolder = (folder) => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.isDirectory()) addFolder(`${folder}/${entry.name}`);
      else if (SOURCE.test(entry.name)) addFile(`${folder}/${entry.name}`);
    }
  };
  addFile(join(root, "package.json"));
  for (const member of members) addFolder(join(member, "src"));
  return hash.digest("hex").slice(0, 16);
}

/**
 * @param {string} root
 * @param {string[]} members
 * @param {string} outdir
 * @returns {Promise<void>}
 */
async function bundle(root, members, outdir) {
  const esbuild = await import("esbuild");
  // An installed package has no workspace links.
  const alias = Object.fromEntries(members.map((member) => [`@errand/${basename(member)}`, join(member, "src")]));
  /** @type {import("esbuild").BuildOptions} */
  const common = { absWorkingDir: root, outdir, alias, bundle: true, target: "node22", logLevel: "error" };
  /** @type {import("esbuild").BuildOptions} */
  const forNode = {
    ...common,
    platform: "node",
    format: "esm",
    outExtension: { ".js": ".mjs" },
    plugins: [builtins, noLocales, platformSdks],
    // Bundled CommonJS libraries may still call `require`.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  };
  await Promise.all([
    esbuild.build({ ...forNode, entryPoints: PROGRAMS, splitting: true }),
    esbuild.build({ ...forNode, entryPoints: SANDBOX_HOST }),
    esbuild.build({
      ...common,
      entryPoints: SANDBOX_GUEST,
      platform: "browser",
      format: "iife",
      // Every isolate copies the text, and one dash in a comment would make V8 keep two bytes for each character.
      minifyWhitespace: true,
      legalComments: "none",
      plugins: [entityTables],
    }),
    esbuild.build({
      ...common,
      entryPoints: PARSERS,
      platform: "browser",
      format: "iife",
      loader: { ".wasm": "binary" },
    }),
    esbuild.build({
      ...common,
      entryPoints: CONSOLE_PAGE,
      platform: "browser",
      format: "esm",
      target: "es2022",
      minify: true,
      // The page's own tsconfig extends one that an installed package lacks.
      tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
    }),
    // esbuild's process would otherwise stay for as long as the command, or the library's program, does.
  ]).finally(esbuild.stop);
  const isolatedVm = await findIsolatedVm(root);
  writeFileSync(join(outdir, "origin.json"), JSON.stringify({ root, isolatedVm }));
}
