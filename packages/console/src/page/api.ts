import { useLayoutEffect, useState } from "preact/hooks";
import { type Query, withQuery } from "./route.ts";

export const LIVE_MS = 1000;
/** For what has stopped changing, but may yet be removed. */
export const SETTLED_MS = 30_000;
const PATIENCE_MS = 15_000;

const token = new URLSearchParams(location.search).get("token") ?? "";
const authorization = `Bearer ${token}`;
const actions = new EventTarget();

/** `status` is 0 when nothing answered. */
export interface Problem {
  status: number;
  message: string;
}

export interface Reading<T> {
  view?: T;
  problem?: Problem;
}

const UNREACHABLE: Problem = { status: 0, message: "The console does not answer. Is `errand console` still running?" };

const problemWith = async (response: Response): Promise<Problem> => ({
  status: response.status,
  message: await response.text(),
});

export const isOutage = ({ status }: Problem): boolean => [0, 401, 503].includes(status);

export const downloadLink = (path: string): string => withQuery(`/api${path}/download`, { token });

/**
 * Reads a view, and keeps reading it while the tab is in sight. Each answer is whole, so there is nothing to replay
 * after a lost connection, and the last one stays on show meanwhile.
 */
export function useView<T>(path: string, query: Query = {}, everyMs = LIVE_MS): Reading<T> {
  const [reading, setReading] = useState<Reading<T>>({});
  const url = withQuery(`/api${path}`, query);
  useLayoutEffect(() => poll(url, everyMs, setReading), [url, everyMs]);
  return reading;
}

function poll<T>(url: string, everyMs: number, update: (change: (last: Reading<T>) => Reading<T>) => void): () => void {
  let [tag, turn, timer] = ["", 0, 0];

  async function read(): Promise<Reading<T> & { tag?: string }> {
    const headers = { authorization, ...(tag && { "if-none-match": tag }) };
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.status === 304) return { tag };
    if (!response.ok) return { problem: await problemWith(response) };
    return { view: await response.json(), tag: response.headers.get("etag") ?? "" };
  }

  async function ask(): Promise<void> {
    clearTimeout(timer);
    const mine = ++turn;
    const answer = await read().catch((): Awaited<ReturnType<typeof read>> => ({ problem: UNREACHABLE }));
    if (mine !== turn) return;
    const { view, problem } = answer;
    tag = answer.tag ?? "";
    if (view) update(() => ({ view }));
    if (problem) update((last) => ({ view: isOutage(problem) ? last.view : undefined, problem }));
    if (!document.hidden) timer = window.setTimeout(ask, problem ? LIVE_MS : everyMs);
  }

  const listening = new AbortController();
  document.addEventListener("visibilitychange", ask, listening);
  actions.addEventListener("done", ask, listening);
  void ask();
  return () => {
    turn++;
    clearTimeout(timer);
    listening.abort();
  };
}

export interface Action {
  send(body?: object): Promise<void>;
  isBusy: boolean;
  problem: Problem | undefined;
}

/** Once it has been answered, every view is read again. */
export function useAction(path: string): Action {
  const [state, setState] = useState<Omit<Action, "send">>({ isBusy: false, problem: undefined });
  async function send(body: object = {}): Promise<void> {
    setState({ isBusy: true, problem: undefined });
    const headers = { authorization, "content-type": "application/json" };
    const problem = await fetch(`/api${path}`, { method: "POST", headers, body: JSON.stringify(body) })
      .then((response) => (response.ok ? undefined : problemWith(response)))
      .catch(() => UNREACHABLE);
    setState({ isBusy: false, problem });
    actions.dispatchEvent(new Event("done"));
  }
  return { ...state, send };
}
