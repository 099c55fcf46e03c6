import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

const folder = resolve(process.env.ERRAND_TEST_DATA ?? join(import.meta.dirname, "../../../shared/data"));

/**
 * The path of a set of public test files (`pages`, `wire`, `json-schema`), which are not part of the project.
 * Where it is absent this says so and gives undefined, and the tests that need it skip.
 */
export function publicData(name) {
  const path = join(folder, name);
  if (existsSync(path)) return path;
  console.warn(`Skipping the tests that read "${name}": set ERRAND_TEST_DATA to the folder that holds it.`);
}
