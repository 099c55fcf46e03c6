import { globSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, join, relative, resolve } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/project.ts";

const SERVICE = ["protocol", "network", "bus", "models", "sandbox", "checks", "agent"];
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
  "packages/checks": ["protocol", "sandbox"],
  "packages/agent": ["protocol", "bus", "models", "sandbox"],
  "packages/task": ["protocol"],
  "packages/stack": [...BELOW_APP, "launcher", "parent", "worker"],
  "packages/analysis": ["protocol", "models", "agent", "task", "host-guard"],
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
        const [group, inner = group] = relative(ROOT, resolve(ROOT, dirname(file), name)).split("/");
        const sibling = name.startsWith(".") ? inner : name.match(/^@errand\/([^/]+)/)?.[1];
        return { file, name, sibling, target: join(dirname(file), name) };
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

test.each(["task", "stack", "analysis", "app", "console", "mcp", "sdk", "cli"])(
  "%s has no cycle of imports",
  (name) => {
    const graph = Map.groupBy(importsOf(`packages/${name}`), ({ file }) => file);
    const cleared = new Set();
    function visit(file, way) {
      if (cleared.has(file)) return;
      expect(way, `${file} imports itself`).not.toContain(file);
      for (const { target } of graph.get(file) ?? []) visit(target, [...way, file]);
      cleared.add(file);
    }
    for (const file of graph.keys()) visit(file, []);
  },
);

test("app neither prints nor reads the process's surroundings, so that a library can call it", () => {
  const uses = globSync("packages/app/src/**/*.ts", { cwd: ROOT }).filter((file) =>
    /\bconsole\.|\bprocess\.(env|cwd|stdout|stderr|exit|on)/.test(readFileSync(join(ROOT, file), "utf8")),
  );
  expect(uses).toEqual([]);
});

test("the protocol does no I/O", () => {
  const isPure = ({ name }) => !/^@nats-io/.test(name) && (!isBuiltin(name) || /^node:(crypto|path|util)$/.test(name));
  expect(importsOf("packages/protocol").filter((one) => !isPure(one))).toEqual([]);
});
