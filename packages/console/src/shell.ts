import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Context, Hono } from "hono";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#4f55d8"/>
<path d="M6 7.5h8M9 12h9M6 16.5h6" stroke="#fff" stroke-width="2.4" stroke-linecap="round"/></svg>`;

const ASSETS = { "console.js": "text/javascript", "console.css": "text/css" };

const page = (token: string): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>errand</title>
<link rel="icon" href="/icon.svg?token=${token}">
<link rel="stylesheet" href="/console.css?token=${token}">
<script type="module" src="/console.js?token=${token}"></script>
</head>
<body><noscript>The console needs JavaScript. <code>errand runs</code> does not.</noscript></body>
</html>`;

/** The page's routes follow a `#`. An address such as `/inbox` is led there, and the page says if it knows no such. */
export function toPage(c: Context, token: string): Response {
  const { pathname, searchParams } = new URL(c.req.url);
  if (pathname.startsWith("/api/")) return c.text("The console has nothing at this address.", 404);
  searchParams.delete("token");
  return c.redirect(`/?token=${token}#${pathname}${searchParams.size > 0 ? `?${searchParams}` : ""}`);
}

/** The page and what it loads. */
export function shell(bundles: string, token: string): Hono {
  const app = new Hono()
    .get("/", (c) => c.html(page(token)))
    .get("/icon.svg", (c) => c.body(ICON, 200, { "Content-Type": "image/svg+xml" }));
  for (const [name, type] of Object.entries(ASSETS)) {
    const headers = { "Content-Type": `${type}; charset=utf-8` };
    app.get(`/${name}`, async (c) => c.body(await readFile(join(bundles, name), "utf8"), 200, headers));
  }
  return app;
}
