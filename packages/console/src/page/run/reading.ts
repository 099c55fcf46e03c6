import type { HeadView } from "../../views/head.ts";
import { LIVE_MS, type Reading, SETTLED_MS, useView } from "../api.ts";
import type { Query, Route } from "../route.ts";

/** What each page of a run is given. */
export interface RunProps {
  run: HeadView;
  query: Route["query"];
}

export function useRunView<T>({ id, isOver }: HeadView, path: string, query?: Query): Reading<T> {
  return useView<T>(`/runs/${id}${path}`, query, isOver ? SETTLED_MS : LIVE_MS);
}
