import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";

/** Set-up cannot go on. The message names the fix. */
export class SetupError extends Error {}

/**
 * @typedef {object} Source
 * @property {string} name who makes this build, as the user is told
 * @property {(folder: string) => string | Promise<string>} fetch fills an empty folder and gives the program's path
 */

/** @returns {string} the folder of fetched programs and built bundles, created if need be */
export function cacheFolder() {
  const { ERRAND_CACHE, XDG_CACHE_HOME } = process.env;
  const folder = resolve(ERRAND_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "errand"));
  try {
    mkdirSync(folder, { recursive: true });
  } catch (cause) {
    throw new SetupError(`cannot create ${folder}. Set ERRAND_CACHE to a folder that you can write.`, { cause });
  }
  return folder;
}

/**
 * @param {string} program
 * @returns {string | undefined} where PATH has it
 */
export function which(program) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, program)).find(existsSync);
}

/**
 * Runs a program quietly, and throws the end of its output if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv }} [options]
 * @returns {void}
 */
export function run(command, args, options) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { ...options, encoding: "utf8" });
  if (status === 0) return;
  const said = error?.message ?? `${stdout}${stderr}`.trim().split("\n").slice(-8).join("\n");
  throw new SetupError(`${command} failed: ${said}`);
}

/**
 * @param {string} path
 * @returns {string} the same path, once the program has been seen to start on this machine
 */
export function proven(path) {
  run(path, ["--version"]);
  return path;
}

/**
 * Gives the cached program, or fetches it from the first source that works. Each attempt has its own folder and
 * is published by renaming a link, so commands that start together, or die half-way, never see a partial copy.
 * @param {string} program
 * @param {Source[]} sources
 * @param {string} fix what the user can do if no source works
 * @returns {Promise<string>}
 */
export async function fetchOnce(program, sources, fix) {
  const cache = cacheFolder();
  const link = join(cache, program);
  if (existsSync(link)) return link;
  const failures = [];
  for (const source of sources) {
    console.error(`errand: fetching ${program} from ${source.name}, once, into ${cache}`);
    const folder = mkdtempSync(`${link}-`);
    try {
      const path = await source.fetch(folder);
      symlinkSync(path, `${folder}.link`);
      renameSync(`${folder}.link`, link);
      return link;
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      failures.push(`  ${source.name}: ${error instanceof Error ? error.message : error}`);
    }
  }
  throw new SetupError([`could not get ${program}. ${fix}`, ...failures].join("\n"));
}
