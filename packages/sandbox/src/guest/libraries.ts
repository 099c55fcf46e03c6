// A library is evaluated when it is first asked for, so a script pays only for what it uses.
// A name that ends in a slash is the package, not Node's module of that name.

export const INSPECT = Symbol.for("nodejs.util.inspect.custom");

export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

export const libraries = {
  assert: (): typeof import("node:assert") => require("assert/"),
  buffer: (): typeof import("node:buffer") => require("buffer/"),
  cheerio: (): typeof import("cheerio") => require("cheerio"),
  inspect: (): Pick<typeof import("node:util"), "format" | "formatWithOptions" | "inspect"> =>
    require("node-inspect-extracted"),
  util: (): typeof import("node:util") => require("util/"),
};

/** Each of these installs the globals that it is listed under. */
export const polyfills: [names: string[], install: () => void][] = [
  [
    ["URL", "URLSearchParams"],
    () => {
      require("core-js/modules/web.url.js");
      require("core-js/modules/web.url.can-parse.js");
      require("core-js/modules/web.url.parse.js");
      require("core-js/modules/web.url.to-json.js");
      require("core-js/modules/web.url-search-params.js");
      Reflect.set(URLSearchParams.prototype, INSPECT, function (this: URLSearchParams): string {
        return `URLSearchParams { ${Array.from(this, ([name, value]) => `'${name}' => '${value}'`).join(", ")} }`;
      });
    },
  ],
  [
    ["DOMException", "atob", "btoa", "structuredClone"],
    () => {
      require("core-js/modules/web.dom-exception.constructor.js");
      require("core-js/modules/web.atob.js");
      require("core-js/modules/web.btoa.js");
      require("core-js/modules/web.structured-clone.js");
    },
  ],
];
