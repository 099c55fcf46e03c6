import { createServer } from "node:http";
import { listen } from "./proxy.ts";

/** A web site on loopback. A page is HTML, `[status, headers, body]`, or a handler. `seen` lists the paths asked for. */
export async function startSite(pages) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    const page = pages[request.url] ?? [404, {}, "No such page"];
    if (typeof page === "function") return page(request, response);
    const [status, headers, body] = Array.isArray(page) ? page : [200, { "content-type": "text/html" }, page];
    response.writeHead(status, headers).end(body);
  });
  const host = `127.0.0.1:${await listen(server)}`;
  return { seen, host, url: `http://${host}` };
}

export const redirect = (location) => [302, { location }];
