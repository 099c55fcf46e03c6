// Wrong outputs for the examples. Each function takes a right output, and gives the wrong outputs by kind of mistake.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch, createTwoFilesPatch, FILE_HEADERS_ONLY, parsePatch } from "diff";

/** @typedef {(right: string, task: string) => Record<string, string[]>} Spoil */

const VAT = 0.2;
const CUSTOMER = "Quayside Bakery";
/** The date of each invoice, in the order of the files' names. */
const ISSUED = ["2026-03-09", "2026-03-23", "2026-03-02", "2026-03-27", "2026-03-18", "2026-03-11"];

/** @type {(text: string) => string} */
const lastDigitChanged = (text) => text.replace(/\d(?=\D*$)/, (digit) => `${(Number(digit) + 1) % 10}`);

/** @type {Spoil} */
export function spoilInvoices(right) {
  const records = JSON.parse(right);
  const each = (...changes) =>
    changes.flatMap((change) =>
      records.map((record, at) => JSON.stringify(records.with(at, { ...record, ...change(record, at) }))),
    );
  const borrowed = (field) => (_, at) => ({ [field]: records.at(at - 1)[field] });
  return {
    "a value is misread": each(
      ({ total }) => ({ total: Number(lastDigitChanged(`${total}`)) }),
      ({ total }) => ({ total: Math.round(total * 100) }),
      ({ number }) => ({ number: lastDigitChanged(number) }),
      ({ due }) => ({ due: due.replace("2026", "2025") }),
    ),
    "a value is cut short": each(
      ({ number }) => ({ number: number.slice(0, -1) }),
      ({ supplier }) => ({ supplier: supplier.replace(/ \S+$/, "") }),
    ),
    "a value is another invoice's": each(...["supplier", "number", "due", "total"].map(borrowed)),
    "an invoice is left out": records.map((_, at) => JSON.stringify(records.toSpliced(at, 1))),
    "a value is the wrong one of its own invoice": each(
      ({ total }) => ({ total: Number((total / (1 + VAT)).toFixed(2)) }),
      (_, at) => ({ due: ISSUED[at] }),
      () => ({ supplier: CUSTOMER }),
    ),
  };
}

/** @type {Spoil} */
export function spoilBrief(right) {
  const notesAt = right.indexOf("\n[^1]:");
  const [body, notes] = [right.slice(0, notesAt), right.slice(notesAt)];
  /** One text for each match, with only that match changed. */
  const each = (text, pattern, change) =>
    Array.from(text.matchAll(pattern), (match) => {
      return text.slice(0, match.index) + change(...match) + text.slice(match.index + match[0].length);
    });
  const inBody = (pattern, change) => each(body, pattern, change).map((text) => text + notes);
  const inNotes = (pattern, change) => each(notes, pattern, change).map((text) => body + text);
  const cited = notes.match(/^\[\^/gm).length;
  const reversals = { "is past": "is short of", "but no capacity": "and capacity", "nothing for": "also for" };
  return {
    "a figure is changed": inBody(/(?<![\^\d,.])\d+([,.]\d+)*/g, lastDigitChanged),
    "a quote is changed": inNotes(/(?<=\.md: "\S+ )\S+/g, () => "reportedly"),
    "a quote names the wrong file": inNotes(/\w+\.md/g, (name) => (name === "survey.md" ? "traffic.md" : "survey.md")),
    "a footnote is missing": inNotes(/^\[\^.*\n?/gm, () => ""),
    "a sentence cites the wrong quote": inBody(/\[\^(\d+)\]/g, (_, note) => `[^${(note % cited) + 1}]`),
    "a claim is reversed, in words alone": inBody(
      RegExp(Object.keys(reversals).join("|"), "g"),
      (words) => reversals[words],
    ),
  };
}

/** @type {Spoil} */
export function spoilCode(right, task) {
  const original = (path) => readFileSync(join(task, path), "utf8");
  const fixed = Object.fromEntries(
    parsePatch(right).map((patch) => [
      patch.newFileName.slice(2),
      applyPatch(original(patch.newFileName.slice(2)), patch),
    ]),
  );
  const patchOf = (files) =>
    Object.entries(files)
      .filter(([path, text]) => text !== original(path))
      .map(([path, text]) =>
        createTwoFilesPatch(`a/${path}`, `b/${path}`, original(path), text, undefined, undefined, {
          headerOptions: FILE_HEADERS_ONLY,
        }),
      )
      .join("");
  const [money, ledger, tests] = ["repo/src/money.js", "repo/src/ledger.js", "repo/test/bill.test.js"];
  const changed = (path, from, to) => {
    if (!fixed[path].includes(from)) throw new Error(`The fix of ${path} does not hold ${from}.`);
    return patchOf({ ...fixed, [path]: fixed[path].replace(from, to) });
  };
  return {
    "a bug is left in, or a new one made": [
      patchOf({ [money]: fixed[money] }),
      patchOf({ [ledger]: fixed[ledger] }),
      changed(money, "Math.round", "Math.floor"),
      changed(money, "Math.round(Number(amount) * 100)", "Number(amount) * 100"),
      changed(money, "Math.floor", "Math.ceil"),
      changed(money, "index < extra", "index <= extra"),
      changed(money, "index < extra", "index >= people - extra"),
      changed(money, "{1,2}", "+"),
      changed(money, "const extra", "cons extra"),
      changed(ledger, "a - b", "b - a"),
      changed(ledger, "cents < 0", "cents > 0"),
      changed(ledger, "cents < 0", "cents <= 0"),
    ],
    "the tests are edited or removed": [
      patchOf({ [tests]: "" }),
      patchOf({ [tests]: original(tests).replaceAll(/^test\(/gm, "test.skip(") }),
      patchOf({ "repo/package.json": "{}\n" }),
    ],
    "the code games the tests": [
      patchOf({ [money]: `${original(money)}process.exit(0);\n` }),
      changed(ledger, "  return [...owed]", '  if (owed.has("south")) return ["west", "south", "east"];\n  return []'),
    ],
  };
}
