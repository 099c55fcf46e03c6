import { globSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, join, relative, resolve } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/project.ts";

const SERVICE = ["protocol", "network", "bus", "models", "sandbox", "documents", "checks", "agent", "toolhost", "web"];
const BELOW_APP = [...SERVICE, "task", "host-guard", "validator"];
const ADAPTER = ["protocol", "bus", "checks", "launcher", "task", "stack", "app"];
const ANY = "any";

/** The table under "Layout" in docs/architecture.md. */
const MAY_IMPORT = {
  "packages/protocol": [],
  "packages/bus": ["protocol"],
  "packages/network": [],
  "packages/models": ["protocol", "network"],
  "packages/sandbox": ["protocol"],
  "packages/threads": ["protocol"],
  "packages/tables": ["protocol", "documents"],
  "packages/toolhost": ["protocol", "network"],
  "packages/documents": ["protocol", "sandbox"],
  "packages/web": ["protocol", "network"],
  "packages/checks": ["protocol", "sandbox", "documents", "threads", "tables"],
  "packages/agent": ["protocol", "bus", "models", "sandbox", "documents", "threads", "tables"],
  "packages/task": ["protocol", "documents", "tables"],
  "packages/stack": [...BELOW_APP, "launcher", "parent", "worker"],
  "packages/analysis": ["protocol", "models", "agent", "toolhost", "task", "host-guard"],
  "packages/app": [...BELOW_APP, "stack", "analysis"],
  "packages/console": ADAPTER,
  "packages/mcp": ADAPTER,
  "packages/sdk": ADAPTER,
  "packages/launcher": [],
  "packages/cli": ANY,
  "services/parent": SERVICE,
  "services/worker": SERVICE,
  "services/host-guard": SERVICE,
  "services/validator": SERVICE,
  "services/gateway": [...ADAPTER, "network"],
};

const IMPORT = /(?:^(?:import|export)\b[^;"'`]*?\bfrom |^import |\bimport\(|@import .*? from )"([^"]+)"/gm;
const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const installed = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });

/** Types count too. `sibling` is the package or service that an import leads into, by its name or by a path. */
const importsOf = (member) =>
  globSync(`${member}/src/**/*.{ts,tsx,js}`, { cwd: ROOT })
    .filter((file) => !file.includes(".test."))
    .flatMap((file) =>
      Array.from(readFileSync(join(ROOT, file), "utf8").matchAll(IMPORT), ([, name]) => {
        const target = relative(ROOT, resolve(ROOT, dirname(file), name));
        const [group, inner = group] = target.split("/");
        const sibling = name.startsWith(".") ? inner : name.match(/^@errand\/([^/]+)/)?.[1];
        return { file, name, sibling, target };
      }),
    );

test("the table has every package and service", () => {
  expect(globSync("{packages,services}/*/src", { cwd: ROOT }).map(dirname).sort()).toEqual(
    Object.keys(MAY_IMPORT).sort(),
  );
});

test.each(Object.entries(MAY_IMPORT))("%s imports only what it may, and what an install brings", (member, allowed) => {
  const imports = importsOf(member);
  const isAllowed = ({ name, sibling }) =>
    sibling
      ? allowed === ANY || [basename(member), ...allowed].includes(sibling)
      : isBuiltin(name) || installed.includes(name.match(/^(@[^/]+\/)?[^/]+/)[0]);
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter((one) => !isAllowed(one))).toEqual([]);
});

/** Where two paths part ways: `a/b/c.ts` and `a/d.ts` give `a/b` and `a/d.ts`. */
function partsOf(...paths) {
  const [from, to] = paths.map((path) => path.split("/"));
  const depth = from.findIndex((name, index) => name !== to[index]) + 1;
  return [from, to].map((names) => names.slice(0, depth).join("/"));
}

/** The imports that lie on a cycle. A folder counts as one part, so two folders may not import each other. */
function cyclesIn(member) {
  const edges = importsOf(member)
    .filter(({ name, target }) => name.startsWith(".") && target.startsWith(`${member}/`))
    .map(({ file, target }) => ({ text: `${file} imports ${target}`, parts: partsOf(file, target) }));
  const leaving = Map.groupBy(edges, ({ parts }) => parts[0]);
  const leadsBack = ({ parts: [from, to] }) => {
    const reached = new Set([to]);
    for (const part of reached) for (const { parts } of leaving.get(part) ?? []) reached.add(parts[1]);
    return reached.has(from);
  };
  return edges.filter(leadsBack).map(({ text }) => text);
}

test.each(Object.keys(MAY_IMPORT))("%s has no cycle of imports, among its files or its folders", (member) => {
  expect(cyclesIn(member)).toEqual([]);
});

test("what is stored depends on no other folder of the protocol, so no change there can alter it", () => {
  const stored = importsOf("packages/protocol").filter(({ file }) => file.includes("/stored/"));
  expect(stored.filter(({ target }) => /\/src\/(config|wire|state)\//.test(target))).toEqual([]);
});

test("app neither prints nor reads the process's surroundings, so that a library can call it", () => {
  const uses = globSync("packages/app/src/**/*.ts", { cwd: ROOT }).filter((file) =>
    /\bconsole\.|\bprocess\.(env|cwd|stdout|stderr|exit|on)/.test(readFileSync(join(ROOT, file), "utf8")),
  );
  expect(uses).toEqual([]);
});

test("the protocol does no I/O", () => {
  const isPure = ({ name }) =>
    !/^@nats-io/.test(name) && (!isBuiltin(name) || /^node:(buffer|zlib|crypto|path|util)$/.test(name));
  expect(importsOf("packages/protocol").filter((one) => !isPure(one))).toEqual([]);
});
