import { resolve } from "pathe";

/** A path's `file:` URL, with nothing left in it that could end a `sourceURL` comment or a stack frame. */
export function fileUrl(path: string): string {
  const escaped = encodeURI(resolve("/", path).toWellFormed());
  return `file://${escaped.replace(/[#?'()]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)}`;
}

export function fileURLToPath(url: string | URL): string {
  const path = /^file:\/\/[^/]*([^?#]*)/.exec(String(url))?.[1];
  if (path === undefined) throw new TypeError(`The URL must be of scheme file. Received ${url}`);
  return decodeURIComponent(path);
}

export function urlModule(): object {
  return {
    URL,
    URLSearchParams,
    fileURLToPath,
    pathToFileURL: (path: string): URL => new URL(fileUrl(path)),
    resolve: (base: string, link: string): string =>
      new URL(link, new URL(base, "none://")).href.replace(/^none:\/\//, ""),
  };
}
