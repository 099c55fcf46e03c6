import { globSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, join, relative, resolve } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/project.ts";

const SERVICE = ["protocol", "network", "bus", "models", "sandbox", "checks", "agent"];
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
  "packages/client": ["protocol", "bus"],
  "packages/console": ["client"],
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
        return { file, name, sibling };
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

test("the protocol does no I/O", () => {
  const isPure = ({ name }) => !/^@nats-io/.test(name) && (!isBuiltin(name) || /^node:(crypto|path|util)$/.test(name));
  expect(importsOf("packages/protocol").filter((one) => !isPure(one))).toEqual([]);
});
