import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cleanEnv, ROOT } from "../project.ts";
import { output } from "./programs.ts";

const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

/** Runs the Dockerfile's build stage in `folder`, on what .dockerignore lets through. Gives how the image starts. */
export async function buildImage(folder) {
  const ignore = readFileSync(join(ROOT, ".dockerignore"), "utf8");
  const filter = (path) => !matches(ignore, /^\*\*\/(.*)/gm).includes(basename(path));
  for (const name of matches(ignore, /^!(.*)/gm))
    cpSync(join(ROOT, name), join(folder, name), { recursive: true, filter });

  const dockerfile = readFileSync(join(ROOT, "deploy/Dockerfile"), "utf8").replaceAll("/opt/errand", folder);
  const [, build, final] = dockerfile.split(/^FROM .*/m);
  const env = { ...cleanEnv(), ERRAND_BUILD: undefined, npm_config_prefer_offline: "true" };
  for (const step of matches(build, /^RUN (.*)/gm)) await output("sh", ["-c", step], { cwd: folder, env });

  const variables = matches(final, /^ENV (.*)/gm).flatMap((line) => line.split(" "));
  return {
    entrypoint: JSON.parse(matches(final, /^ENTRYPOINT (.*)/gm)[0]),
    env: Object.fromEntries(variables.map((pair) => pair.split("="))),
  };
}
