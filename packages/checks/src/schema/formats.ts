import "@hyperjump/json-schema/draft-07";
import "@hyperjump/json-schema/draft-2020-12";
import "@hyperjump/json-schema/formats";
import { addFormat, setFormatHandler } from "@hyperjump/json-schema/experimental";

/** What zod takes for a date or a URL, which none of the drafts' formats says. */
const FORMATS: Record<string, (text: string) => boolean> = {
  "javascript-date": (text) => !Number.isNaN(Date.parse(text)),
  "javascript-url": (text) => URL.parse(text) !== null,
};

for (const [name, fits] of Object.entries(FORMATS)) {
  const id = `https://errand.invalid/format/${name}`;
  addFormat({ id, handler: (value) => typeof value !== "string" || fits(value) });
  for (const draft of ["draft-07", "draft-2020-12"])
    setFormatHandler(`https://json-schema.org/keyword/${draft}/format`, name, id);
}
