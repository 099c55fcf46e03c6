import { existsSync, readdirSync, realpathSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { onPath } from "../command.ts";

const DEBIAN_PYTHON = "/usr/bin/python3";

export interface Python {
  program: string;
  /** The paths that this Python must be able to read. */
  needs: string[];
}

/** The Pythons worth trying, best first: `ERRAND_PYTHON` alone, or else those on PATH and the system's. None is run. */
export function findPythons(): Python[] {
  const named = process.env.ERRAND_PYTHON;
  const paths = named ? [named].filter(isAbsolute) : [...onPath("python3"), DEBIAN_PYTHON];
  const pythons = paths.filter(existsSync).flatMap((path) => describe(path) ?? []);
  return [...new Map(pythons.map((python) => [python.program, python])).values()];
}

/** Gives undefined for a program with no standard library beside it, such as a version manager's shim. */
function describe(path: string): Python | undefined {
  const real = realpathSync(path);
  const [prefix, base] = [resolve(path, "../.."), resolve(real, "../..")];
  const lib = join(base, "lib");
  if (!existsSync(lib) || !readdirSync(lib).some((name) => name.startsWith("python3"))) return undefined;
  const isVirtual = existsSync(join(prefix, "pyvenv.cfg"));
  // Only these parts of a prefix are mounted, because a virtual environment may have been made in a project's own
  // folder.
  const needs = (isVirtual ? [base, prefix] : [base])
    .filter((root) => root !== "/usr")
    .flatMap((root) => ["bin", "lib", "lib64", "pyvenv.cfg"].map((part) => join(root, part)));
  return { program: isVirtual ? path : real, needs };
}
