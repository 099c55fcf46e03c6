import type { KeyPath } from "@errand/protocol";
import { readingsOf } from "../numbers.ts";
import { type Problems, place, show } from "../problems.ts";
import { fieldOf } from "../records/fields.ts";
import type { TextFile } from "../records/format.ts";
import { datesIn, isIsoDate } from "./dates.ts";
import { FigureSearch } from "./figures.ts";
import { LinkSearch } from "./links.ts";
import { describeNearest } from "./nearest.ts";
import { PhraseSearch } from "./phrases.ts";
import { Source } from "./source.ts";
import { plain } from "./text.ts";

export type Leaf = string | number | boolean;
type Visit = (leaf: Leaf, path: KeyPath) => void;

/** The ways in which a value may occur. Any one will do. */
export interface Claim {
  phrases?: string[];
  number?: number;
  /** A date in ISO's form, which may be written in any other form. */
  date?: string;
  link?: string;
  /** Text that is not part of a longer address. */
  token?: string;
}

const ADDRESS = /^(?:[a-z][a-z\d+.-]{0,20}:\/\/|\/\/\w|(?:mailto|tel):\S|\.{0,2}\/)/i;
const LINK_FIELD = /(?:^|[\W_])(?:url|uri|href|link|src|URL|URI|Url|Link)s?$|[a-z](?:Url|URL|Uri|Href|Link|Src)s?$/;

/** A value of the record at `index`. */
export interface Claimed {
  index: number;
  path: KeyPath;
  value: Leaf;
  claim: Claim;
}

export function claimsOf(records: unknown[], fields: string[]): Claimed[] {
  const claims: Claimed[] = [];
  const visitFields = fieldVisitor(fields);
  for (const [index, record] of records.entries())
    visitFields(record, (value, path) => claims.push({ index, path, value, claim: claimOf(value, path) }));
  return claims;
}

/** Visits the values of some fields of a record. All records share the path of a field that holds a plain value. */
export function fieldVisitor(fields: string[]): (record: unknown, visit: Visit) => void {
  const paths = fields.map((field): [string] => [field]);
  return (record, visit) => {
    for (const path of paths) visitLeaves(fieldOf(record, path[0]), path, visit);
  };
}

/** Looks for values in the inputs, which it reads once. */
export class Grounding {
  readonly #values: Claimed[];
  readonly #search: Search;

  constructor(values: Claimed[], inputs: TextFile[]) {
    this.#values = values;
    this.#search = new Search(values.map(({ claim }) => claim));
    if (values.length > 0) for (const input of inputs) this.#search.scan(new Source(input));
  }

  found(claim: Claim): boolean {
    return this.#search.found(claim);
  }

  report(problems: Problems): void {
    for (const { index, path, value, claim } of this.#values) {
      if (this.#search.found(claim)) continue;
      const flaw = flawOf(value);
      const describe = (): string => `${place(index, ...path)}: ${show(value)} ${flaw ?? this.#search.advice(claim)}`;
      problems.add(`${flaw ?? "grounded"} ${path[0]}`, describe);
    }
  }

  /** Values that rest on the same text of the inputs give the same: 7 and "7", or a link and its resolved form. */
  identify(value: unknown): string[] {
    const leaves: string[] = [];
    visitLeaves(value, [], (leaf) => leaves.push(this.#search.links.identify(`${leaf}`.trim()) ?? `${leaf}`));
    return leaves;
  }
}

function visitLeaves(value: unknown, path: KeyPath, visit: Visit): void {
  if (value === null || value === undefined) return;
  if (typeof value !== "object") {
    visit(value as Leaf, path);
    return;
  }
  const children = Array.isArray(value) ? value.entries() : Object.entries(value);
  for (const [key, child] of children) visitLeaves(child, [...path, key], visit);
}

function flawOf(value: Leaf): string | undefined {
  if (typeof value !== "string") return undefined;
  if (plain(value).trim() === "") return "is blank. Give the value, or null if there is none.";
  return value.includes("\ufffd") ? "holds U+FFFD, which marks text that was decoded wrongly." : undefined;
}

export function claimOf(value: Leaf, path: KeyPath): Claim {
  if (flawOf(value)) return {};
  if (typeof value === "number") return { number: value };
  if (typeof value === "boolean") return { phrases: value ? ["true", "True", "TRUE"] : ["false", "False", "FALSE"] };

  const text = plain(value).trim();
  if (isIsoDate(text)) return { phrases: [text], date: text };
  const link = value.trim();
  const inLinkField = LINK_FIELD.test(path.findLast((step) => typeof step === "string") ?? "");
  const isOneWord = !text.includes(" ");
  // "/month" may be a path or a unit.
  if (ADDRESS.test(text) && (inLinkField || (isOneWord && !/^\/\p{L}*$/u.test(text)))) return { link };
  if (isOneWord && (inLinkField || /^\/|^www\.|\?[\w-]+=/.test(text))) return { link, token: text };
  return { phrases: [text], number: numberIn(text) };
}

/** A table without a schema holds its numbers as text. Codes such as 007 are not numbers. */
function numberIn(text: string): number | undefined {
  if (!/^-?(?!0\d)\d[\d.,]{0,14}$/.test(text)) return undefined;
  const { point, comma } = readingsOf(text);
  return point ?? comma;
}

class Search {
  readonly #phrases: PhraseSearch;
  readonly #tokens: PhraseSearch;
  readonly #figures: FigureSearch;
  readonly #missingDates: Set<string>;
  readonly links: LinkSearch;
  readonly #texts: string[] = [];

  constructor(claims: Claim[]) {
    this.#phrases = new PhraseSearch(claims.flatMap(({ phrases }) => phrases ?? []));
    this.#tokens = new PhraseSearch(
      claims.flatMap(({ token }) => token ?? []),
      { asLinks: true },
    );
    this.#figures = new FigureSearch(claims.flatMap(({ number }) => number ?? []));
    this.#missingDates = new Set(claims.flatMap(({ date }) => date ?? []));
    this.links = new LinkSearch(claims.flatMap(({ link }) => link ?? []));
  }

  scan({ passages, links }: Source): void {
    for (const { text } of passages) {
      this.#phrases.scan(text);
      this.#tokens.scan(text);
      this.#texts.push(text);
    }
    this.#figures.scan(passages);
    for (const date of this.#missingDates) if (this.#phrases.found(date)) this.#missingDates.delete(date);
    if (this.#missingDates.size > 0) for (const { date } of datesIn(passages)) this.#missingDates.delete(date);
    this.links.scan(links);
  }

  found({ phrases, number, date, link, token }: Claim): boolean {
    return (
      (phrases?.some((phrase) => this.#phrases.found(phrase)) ?? false) ||
      (number !== undefined && this.#figures.found(number, { asText: phrases !== undefined })) ||
      (date !== undefined && !this.#missingDates.has(date)) ||
      (link !== undefined && this.links.found(link)) ||
      (token !== undefined && this.#tokens.found(token))
    );
  }

  advice({ phrases, number, date, link }: Claim): string {
    if (date)
      return "is not in the inputs, in any form. Give a date that is written there, and mind the order of day and month.";
    if (link !== undefined) {
      return this.links.relativeForm(link)
        ? "has a host that the inputs do not name. Give the link as it is written there."
        : "is not a whole link in the inputs. Copy it in full.";
    }
    if (!phrases) {
      const figure = number !== undefined && this.#figures.misread(number);
      return `is not a number in the inputs.${figure ? ` Read ${show(figure)} whole, with its sign and its thousands.` : ""}`;
    }
    if (phrases.some((phrase) => /&#?\w+;/.test(phrase))) return "is not in the inputs. Decode its entities.";
    const nearest = describeNearest(phrases[0] ?? "", this.#texts);
    return `is not in the inputs. ${nearest ?? "Copy one stretch of the text exactly, in whole words."}`;
  }
}
