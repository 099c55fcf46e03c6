import { expect, test } from "vitest";
import { jobsOf, LAYOUTS } from "../../test/layouts.ts";
import { findSources } from "./sources.ts";

async function sourcesOf(records, files) {
  const inputs = Object.entries(files).map(([path, text]) => ({ path, text }));
  const sources = await findSources(records, [{ kind: "sourced", fields: Object.keys(records[0]) }], inputs);
  return sources.map((source) => ({ ...source, text: files[source.file].slice(source.start, source.end) }));
}

test.each(Object.entries(LAYOUTS))("in %s, each value has a place of its own", async (_, lay) => {
  const jobs = jobsOf(1);
  const sources = await sourcesOf(jobs, lay(jobs));
  const read = (text) => text.replaceAll(/<\/?b>|,/g, "").replace("&amp;", "&");
  expect(sources.map(({ record, field, text }) => [record, field, read(text)])).toEqual(
    jobs.flatMap((job, at) =>
      Object.entries(job).flatMap(([field, value]) => (value === null ? [] : [[at + 1, field, `${value}`]])),
    ),
  );
  expect(new Set(sources.map(({ file, start }) => `${file} ${start}`)).size).toBe(sources.length);
});

test.each([
  ["a.html", "\ufeff<p>😀 By  Caf&eacute;\n Z&amp;Z, 5", "Café Z&Z", "Caf&eacute;\n Z&amp;Z"],
  ["a.html", "<!-- x --><a title = 'Tea &amp; more' id=x>", "Tea & more", "Tea &amp; more"],
  ["a.html", "<a id=Tea>", "Tea", "Tea"],
  ["a.json", '{"a":"In Z\\u00fcrich\\n now"}', "Zürich", "Z\\u00fcrich"],
  ["a.txt", "One\r\n\r\nTotal: €1.299,95\r\n", 1299.95, "1.299,95"],
])("in %s %j, the offsets are those of the file as it is written", async (path, text, value, written) => {
  expect(await sourcesOf([{ value }], { [path]: text })).toMatchObject([{ record: 1, file: path, text: written }]);
});
