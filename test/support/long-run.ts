import { ANSWER, call } from "./project.ts";

const tokensOf = (parts) => Math.ceil(parts.join("").length / 4);

export const CACHED_PRICE = { input: 2, cacheRead: 0.2, cacheWrite: 2.5, output: 10 };
export const TOO_LONG = {
  status: 400,
  body: { error: { message: "prompt is too long", code: "context_length_exceeded" } },
};

/** A request as a prefix cache sees it. */
export const partsOf = ({ body, system, entries }) => [
  JSON.stringify([body.tools, system]),
  ...entries.map((entry) => JSON.stringify(entry)),
];

export const extendsIt = (request, earlier) => {
  const parts = partsOf(request);
  return partsOf(earlier).every((part, index) => part === parts[index]);
};

export const isSummary = (request) => request.tools.length === 0;
export const textOf = (request) => request.entries.map(({ text = "" }) => text).join("\n");

/** Gives a script a window, and a cache of each model's last request. An answer with `miss` finds that cache empty. */
export function provider(script, { window = Infinity } = {}) {
  const cached = new Map();
  return async (request) => {
    const parts = partsOf(request);
    if (tokensOf(parts) > window) return TOO_LONG;
    const answer = await script(request);
    const key = `${request.model} ${isSummary(request)}`;
    const earlier = answer.miss ? [] : (cached.get(key) ?? []);
    cached.set(key, parts);
    const cacheRead = tokensOf(
      parts.slice(0, earlier.findIndex((part, index) => part !== parts[index]) >>> 0).slice(0, earlier.length),
    );
    return { usage: { uncachedInput: 0, cacheRead, cacheWrite: tokensOf(parts) - cacheRead }, ...answer };
  };
}

/** Each line names its own offset, so no two reads are alike. */
export const BOOK = Array.from({ length: 5000 }, (_, line) => `${line * 50}`.padEnd(49, " and so on")).join("\n");

/** A model that reads `steps` parts of the book and then answers. It keeps its own count, since a cut hides its past. */
export function reader(
  steps,
  { length = 4000, summary = () => ({ text: "It read on." }), more = () => ({}), last = ANSWER } = {},
) {
  let step = 0;
  return async (request) => {
    if (isSummary(request)) return summary(request);
    request.own = ++step;
    const read = call("read_file", { path: "book.txt", offset: (step * 200) % 200_000, length });
    return { calls: step > steps ? last : [read], ...(await more(step, request, read)) };
  };
}
