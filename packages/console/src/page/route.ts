import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { NamedFile } from "../views/notes.ts";
import { arrive } from "./place.ts";

export type Query = Record<string, string | string[] | number | undefined>;

/** What follows the `#`. The token stands before it, so that every link works in any tab. */
export interface Route {
  path: string[];
  query: Record<string, string | undefined>;
  /** `label` is the one key of a query that may be repeated. */
  labels: string[];
}

export function currentRoute(): Route {
  const [, path = "", query = ""] = location.hash.match(/^#?([^?]*)\??(.*)$/) ?? [];
  const pairs = new URLSearchParams(query);
  const labels = [...new Set(pairs.getAll("label"))].filter(Boolean);
  return { path: path.split("/").filter(Boolean), query: Object.fromEntries(pairs), labels };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    // A link among tabs or pages changes what is below it, and stays under the pointer.
    let isSideways = false;
    const listening = new AbortController();
    const update = (): void => setRoute(currentRoute());
    function noteClick({ target, defaultPrevented }: Event): void {
      isSideways = !defaultPrevented && target instanceof Element && target.closest("main nav a") !== null;
    }
    function follow(): void {
      arrive(isSideways);
      isSideways = false;
      update();
    }
    addEventListener("click", noteClick, listening);
    addEventListener("popstate", follow, listening);
    addEventListener("refined", update, listening);
    return () => listening.abort();
  }, []);
  return route;
}

export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, values]) =>
    [values].flat().flatMap((value) => (value ? [[key, `${value}`]] : [])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export const link = (path: string, query?: Query): string => `#${withQuery(path, query)}`;

/** Links to this page with another query. A list goes back to its first page, unless the query names a page. */
export function linkHere(changes: Query): string {
  const { path, query, labels } = currentRoute();
  const place = {
    page: undefined,
    step: undefined,
    at: undefined,
    length: undefined,
    record: undefined,
    field: undefined,
  };
  return link(`/${path.join("/")}`, { ...query, label: labels, ...place, ...changes });
}

/**
 * Follows a link at once, and leaves the scroll position and the focus alone.
 * @param series a name for changes that Back undoes together, such as the keystrokes in one text box
 */
export function go(href: string, series?: string): void {
  if (series && history.state?.series === series) history.replaceState(history.state, "", href);
  else history.pushState({ series }, "", href);
  arrive(true);
  dispatchEvent(new Event("refined"));
}

export const refine = (changes: Query, series?: string): void => go(linkHere(changes), series);

/** The filters that the lists of runs and the spend have in common. */
export function filtersOf({ query: { search, status, task, days, from, to }, labels }: Route): Query {
  return { search, status, task, days, from, to, label: labels };
}

export const agentLink = (run: string, agent: string, step?: number): string =>
  link(`/runs/${run}/agents/${agent}`, { step });

export const requestLink = (run: string, agent: string, step: number, ofSummary = false): string =>
  link(`/runs/${run}/agents/${agent}/steps/${step}`, { summary: ofSummary ? 1 : undefined });

export const fileLink = (run: string, { id, path, agent }: Omit<NamedFile, "size">, query?: Query): string =>
  link(`/runs/${run}/files/${id}`, { path, by: agent, ...query });

export const eventLink = (run: string, number: number): string => link(`/runs/${run}/events/${number}`);

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · errand`;
  }, [title]);
}
