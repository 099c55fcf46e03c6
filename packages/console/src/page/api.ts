import { useLayoutEffect, useState } from "preact/hooks";
import { type Query, withQuery } from "./route.ts";
import { steadily } from "./steady.ts";

export const LIVE_MS = 1000;
/** For what has stopped changing, but may yet be removed. */
export const SETTLED_MS = 30_000;
/** For what never changes, or is dear to work out. */
export const RARELY_MS = 3_600_000;
const SLOW_MS = 3000;
const PATIENCE_MS = 15_000;

const token = new URLSearchParams(location.search).get("token") ?? "";
const authorization = `Bearer ${token}`;
const news = new EventTarget();

/** `status` is 0 when nothing answered. */
export interface Problem {
  status: number;
  message: string;
}

export interface Reading<T> {
  view?: T;
  problem?: Problem;
}

/** The body is empty when there is nothing new. */
interface Reply {
  body?: string;
  tag?: string;
  problem?: Problem;
}

const UNREACHABLE: Problem = { status: 0, message: "The console does not answer. Is `errand console` still running?" };
const TIMED_OUT: Problem = {
  status: 0,
  message: `The console gave no answer in ${PATIENCE_MS / 1000} seconds. See whether \`errand console\` and its bus are running.`,
};

export const isOutage = ({ status }: Problem): boolean => [0, 401, 503].includes(status);

/** A link or an image can send the token only in its query. */
export const apiLink = (path: string): string => withQuery(`/api${path}`, { token });

/** The address of a file's bytes in one of their forms. */
export const contentLink = (run: string, file: string, form: string): string =>
  apiLink(`/runs/${run}/files/${file}/${form}`);

/** Gives up after a while, and says before then that the answer is slow to come. */
async function request(path: string, init: RequestInit, onSlow: () => void): Promise<Reply> {
  const timer = setTimeout(onSlow, SLOW_MS);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    const response = await fetch(`/api${path}`, { ...init, headers: { ...init.headers, authorization }, signal });
    const body = await response.text();
    if (response.status >= 400) return { problem: { status: response.status, message: body } };
    return { body, tag: response.headers.get("etag") ?? "" };
  } catch {
    return { problem: signal.aborted ? TIMED_OUT : UNREACHABLE };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Reads a view, and keeps reading it while the tab is in sight. Each answer is whole, so there is nothing to replay
 * after a lost connection, and the last one stays on show meanwhile, as it does when `path` becomes undefined.
 */
export function useView<T>(path: string | undefined, query: Query = {}, everyMs = LIVE_MS): Reading<T> {
  const [reading, setReading] = useState<Reading<T>>({});
  const url = path && withQuery(path, query);
  useLayoutEffect(() => (url ? poll(url, everyMs, setReading) : undefined), [url, everyMs]);
  return reading;
}

function poll<T>(url: string, everyMs: number, update: (change: (last: Reading<T>) => Reading<T>) => void): () => void {
  let [tag, turn, timer] = ["", 0, 0];
  const listening = new AbortController();

  async function ask(): Promise<void> {
    clearTimeout(timer);
    const mine = ++turn;
    const onSlow = (): void => {
      if (mine === turn && !troubles.has(listening)) report(listening, "slow");
    };
    const { body, problem, ...reply } = await request(url, { headers: tag ? { "if-none-match": tag } : {} }, onSlow);
    if (mine !== turn) return;
    tag = reply.tag ?? "";
    report(listening, problem && isOutage(problem) ? problem : undefined);
    function show(): void {
      if (body) update(() => ({ view: JSON.parse(body) }));
      if (problem) update((last) => ({ view: isOutage(problem) ? last.view : undefined, problem }));
    }
    // The first answer is what the reader asked for. A later answer comes unasked.
    if (unanswered.delete(listening)) show();
    else if (body) steadily(show);
    else show();
    if (!document.hidden) timer = window.setTimeout(ask, problem && problem.status !== 400 ? LIVE_MS : everyMs);
  }

  document.addEventListener("visibilitychange", ask, listening);
  news.addEventListener("acted", ask, listening);
  unanswered.add(listening);
  void ask();
  return () => {
    unanswered.delete(listening);
    turn++;
    clearTimeout(timer);
    listening.abort();
    report(listening, undefined);
  };
}

/** The views on the page that have had no answer yet. */
const unanswered = new Set<object>();

/** Calls back before the next paint whenever a view has been read, with whether every view has had an answer. */
export function onRead(listener: (isComplete: boolean) => void): void {
  const tell = (): void => void requestAnimationFrame(() => listener(unanswered.size === 0));
  news.addEventListener("read", tell);
  addEventListener("popstate", tell);
}

type Trouble = Problem | "slow";

/** What keeps each view on the page from being up to date. */
const troubles = new Map<object, Trouble>();

function report(reader: object, trouble: Trouble | undefined): void {
  if (trouble) troubles.set(reader, trouble);
  else troubles.delete(reader);
  news.dispatchEvent(new Event("read"));
}

/** The worst trouble that any view on the page has in being read. */
export function useTrouble(): Trouble | undefined {
  const [worst, setWorst] = useState<Trouble>();
  useLayoutEffect(() => {
    const look = (): void =>
      setWorst([...troubles.values()].find((one) => one !== "slow") ?? [...troubles.values()][0]);
    news.addEventListener("read", look);
    return () => news.removeEventListener("read", look);
  }, []);
  return worst;
}

export interface Action<Body> {
  send(body: Body): Promise<void>;
  /** A "refused" action changed nothing. An "unknown" action had no answer, and may have taken effect. */
  phase: "unsent" | "sending" | "slow" | "done" | "refused" | "unknown";
  isBusy: boolean;
  sent?: Body;
  /** The body of the answer. */
  answer?: string;
  problem?: Problem;
}

/** Once it has been answered, every view is read again. */
export function useAction<Body extends object>(path: string): Action<Body> {
  const [state, setState] = useState<Omit<Action<Body>, "send" | "isBusy">>({ phase: "unsent" });
  // A button that is `disabled` would lose the focus, so a busy button can still be pressed, to no effect.
  const isBusy = state.phase === "sending" || state.phase === "slow";
  async function send(sent: Body): Promise<void> {
    if (isBusy) return;
    setState({ phase: "sending", sent });
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(sent) };
    const { problem, body: answer } = await request(path, init, () => setState({ phase: "slow", sent }));
    setState({
      phase: !problem ? "done" : [0, 500].includes(problem.status) ? "unknown" : "refused",
      sent,
      problem,
      answer,
    });
    news.dispatchEvent(new Event("acted"));
  }
  return { ...state, isBusy, send };
}

/** An action that had no answer needs no more words once the page no longer offers it. */
export const needsWords = ({ phase }: Action<object>, isStillOffered: boolean): boolean =>
  phase !== "unknown" || isStillOffered;
