import { expect, test } from "vitest";
import { previewOf } from "./preview.ts";

test("a preview has a page's visible text, with its headings and its links resolved", () => {
  const html = `<title>Jobs &amp; more</title><script>var a = "<p>x"</script><nav><a href="/">Home</a></nav>
    <h2>Open <b>now</b></h2><p hidden>No<p>See <a href="../b?x=1"> the\n list </a>today.<table><tr><td>1<td>2</table>`;
  expect(previewOf(html, "https://example.com/a/c/", 1000)).toBe(
    "Jobs & more\n## Open now\nSee [the list](https://example.com/a/b?x=1) today.\n| 1 | 2",
  );
});

test("a preview stops early in a long page", () => {
  expect(previewOf("<p>word</p>".repeat(100_000), "https://example.com", 100).length).toBeLessThan(10_000);
});
