import type { Trace } from "@errand/app/watch/trace";
import type { FileRef } from "@errand/protocol";
import { type NamedFile, named } from "./notes.ts";

/** One content of a path, and where that content came from. An input has no `agent`. */
export interface Version extends NamedFile {
  hash: string;
  step?: number;
  /** Present once the validator has decided on this version as the run's output. */
  verdict?: "accepted" | "refused";
}

/** Every version of every file, oldest first. */
export function versionsOf({ state: { plan, ended }, moments }: Trace): Version[] {
  const versions = new Map<string, Version>();
  const keyOf = (path: string, { hash }: FileRef, agent = ""): string => `${hash} ${agent}/${path}`;
  function add(path: string, file: FileRef, agent?: string, step?: number): Version {
    const key = keyOf(path, file, agent);
    const version = versions.get(key) ?? { ...named(path, file), hash: file.hash, agent, step };
    // A content that is written again is the latest again.
    versions.delete(key);
    versions.set(key, version);
    return version;
  }

  for (const [path, file] of plan.inputs) add(path, file);
  const submitted = new Map<string, Version>();
  let passed: Version | undefined;
  for (const { event, agent, step } of moments) {
    if (event.type === "tool.answered") {
      // A parent gets a worker's file under the worker's id, and the file is still the worker's version.
      for (const [path, file] of event.changes)
        if (file && !versions.has(`${file.hash} ${path}`)) add(path, file, agent, step);
    } else if (event.type === "candidate.queued" && event.candidate.mode === "submit") {
      const { path, file } = event.candidate;
      const written = versions.get(`${file.hash} ${path}`) ?? versions.get(keyOf(path, file, agent));
      const version = add(written?.path ?? path, file, written?.agent ?? agent, plan.rows ? undefined : step);
      submitted.set(`${agent} ${event.key}`, version);
    } else if (event.type === "candidate.judged") {
      const version = submitted.get(`${agent} ${event.key}`);
      if (version && event.verdict.kind === "failed") version.verdict = "refused";
      if (version && event.verdict.kind === "passed") passed = version;
    }
  }
  // The accepted file may have been made from what was submitted, as a workbook is.
  if (ended?.ending.status === "accepted" && plan.output)
    add(plan.output.file, ended.ending.file, passed?.agent ?? "parent", passed?.step).verdict = "accepted";
  return [...versions.values()];
}

/** The version that a link means. Two agents, or two paths, can have the same content. */
export function findVersion(all: Version[], { hash }: FileRef, path = "", agent?: string): Version | undefined {
  const same = all.filter((version) => version.hash === hash);
  return (
    same.find((version) => version.path === path && version.agent === agent) ??
    same.find((version) => version.path === path) ??
    same.find((version) => `${version.agent}/${version.path}` === path)
  );
}

/** The accepted file, or else the last file that the validator refused, once the run has come to rest. */
export function outputOf(trace: Trace): Version | undefined {
  const { ended } = trace.state;
  if (!ended || ended.ending.status === "waiting") return undefined;
  return versionsOf(trace).findLast(({ verdict }) => verdict);
}
