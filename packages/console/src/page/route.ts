import { useEffect, useState } from "preact/hooks";

export type Query = Record<string, string | number | undefined>;

/** What follows the `#`. The token stands before it, so that every link works in any tab. */
export interface Route {
  path: string[];
  query: Record<string, string | undefined>;
}

function currentRoute(): Route {
  const [, path = "", query = ""] = location.hash.match(/^#?([^?]*)\??(.*)$/) ?? [];
  return { path: path.split("/").filter(Boolean), query: Object.fromEntries(new URLSearchParams(query)) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = (): void => setRoute(currentRoute());
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, value]) => (value ? [[key, `${value}`]] : []));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export const link = (path: string, query?: Query): string => `#${withQuery(path, query)}`;

/** Links to this page with another query. A list goes back to its first page, unless the query names a page. */
export function linkHere(changes: Query): string {
  const { path, query } = currentRoute();
  return link(`/${path.join("/")}`, { ...query, page: undefined, step: undefined, ...changes });
}

/** Like following `linkHere`, but Back does not retrace each keystroke. */
export const refine = (changes: Query): void => location.replace(linkHere(changes));

export const agentLink = (run: string, agent: string, step?: number): string =>
  link(`/runs/${run}/agents/${agent}`, { step });

export const requestLink = (run: string, agent: string, step: number, ofSummary = false): string =>
  link(`/runs/${run}/agents/${agent}/steps/${step}`, { summary: ofSummary ? 1 : undefined });

export const eventLink = (run: string, number: number): string => link(`/runs/${run}/events/${number}`);

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · errand`;
  }, [title]);
}
