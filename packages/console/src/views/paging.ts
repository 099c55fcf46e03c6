/** What a link's path and query say. Nothing in it can be relied on. */
export type Asked = Record<string, string | undefined>;

export interface Page<T> {
  items: T[];
  /** From 1. */
  page: number;
  pages: number;
  total: number;
}

/** A page that is out of range is the nearest one. */
export function pageOf<T>(all: T[], size: number, wanted: string | number | undefined): Page<T> {
  const { page, pages } = place(all.length, size, wanted);
  return { items: all.slice((page - 1) * size, page * size), page, pages, total: all.length };
}

export function place(
  total: number,
  size: number,
  wanted: string | number | undefined,
): { page: number; pages: number } {
  const pages = Math.max(1, Math.ceil(total / size));
  return { page: Math.min(pages, Math.max(1, Math.trunc(Number(wanted)) || 1)), pages };
}

export const mapPage = <T, U>(page: Page<T>, map: (item: T) => U): Page<U> => ({ ...page, items: page.items.map(map) });
