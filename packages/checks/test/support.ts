import { filesOf, LocalBlobs } from "@errand/protocol";
import { Sandbox } from "@errand/sandbox";
import { afterAll } from "vitest";
import { Judge } from "../src/index.ts";

export const sandbox = new Sandbox();
export const judge = new Judge(sandbox, { deadlineMs: 100_000 });
afterAll(() => Promise.all([judge.close(), sandbox.close()]));

const blobs = new LocalBlobs();
const fetch = (ref) => blobs.get(ref);
const keep = (file) => blobs.put(file);

export const equals = (path, text) => ({ kind: "equals", path, file: keep(text) });
export const script = (text) => ({ kind: "script", path: "check.js", file: keep(text) });
export const grounded = (...fields) => ({ kind: "grounded", fields });
export const unique = (...fields) => ({ kind: "unique", fields });

/** Each call is a tool's name, its arguments and its result. */
export function toolCalls(...made) {
  const calls = made.map(([tool, args, text]) => ({ tool, arguments: args, result: text && keep(text) }));
  return { calls, read: fetch };
}

/** `content` is the candidate's text, or a value to write as JSON. */
export function caseOf(content, { file = "out.json", inputs = {}, checks = [], author, tools, ...output } = {}) {
  const refs = Object.entries(inputs).map(([path, text]) => [path, keep(text)]);
  return {
    output: { file, checks, ...output },
    candidate: { path: file, text: typeof content === "string" ? content : JSON.stringify(content) },
    inputs: filesOf(refs, blobs),
    hidden: fetch,
    author,
    tools,
  };
}

export const run = (content, task) => judge.judge(caseOf(content, task));
export const review = (task) => judge.review(caseOf("", task));

/** Empty for a pass. */
export async function problems(content, task) {
  const { verdict } = await run(content, task);
  if (verdict.kind === "broken") throw new Error(verdict.message);
  return verdict.problems ?? [];
}
