import type { KeyPath } from "@errand/protocol";
import { readingsOf } from "../numbers.ts";
import { type Problems, place, show } from "../problems.ts";
import { fieldOf } from "../records/fields.ts";
import type { TextFile } from "../records/format.ts";
import { FigureSearch } from "./figures.ts";
import { LinkSearch } from "./links.ts";
import { PhraseSearch } from "./phrases.ts";
import { Source } from "./source.ts";
import { plain } from "./text.ts";

type Leaf = string | number | boolean;

/** The ways in which a value may occur. Any one will do. */
interface Claim {
  phrases?: string[];
  number?: number;
  link?: string;
  /** Text that is not part of a longer address. */
  token?: string;
}

const ADDRESS = /^(?:[a-z][a-z\d+.-]{0,20}:\/\/|\/\/\w|(?:mailto|tel):\S|\.{0,2}\/)/i;
const LINK_FIELD = /(?:^|[\W_])(?:url|uri|href|link|src|URL|URI|Url|Link)s?$|[a-z](?:Url|URL|Uri|Href|Link|Src)s?$/;

export function checkGrounded(records: unknown[], fields: string[], inputs: TextFile[], problems: Problems): void {
  const claims: { index: number; field: string; path: KeyPath; value: Leaf; claim: Claim }[] = [];
  for (const [index, record] of records.entries()) {
    for (const field of fields) {
      visitLeaves(fieldOf(record, field), [field], (value, path) => {
        const flaw = typeof value === "string" ? flawOf(value) : undefined;
        if (flaw) problems.add(`${flaw} ${field}`, () => `${place(index, ...path)}: ${show(value)} ${flaw}`);
        else claims.push({ index, field, path, value, claim: claimOf(value, path) });
      });
    }
  }
  const search = new Search(claims.map(({ claim }) => claim));
  if (claims.length > 0) for (const input of inputs) search.scan(new Source(input));
  for (const { index, field, path, value, claim } of claims) {
    if (search.found(claim)) continue;
    problems.add(`grounded ${field}`, () => `${place(index, ...path)}: ${show(value)} ${search.advice(claim)}`);
  }
}

function visitLeaves(value: unknown, path: KeyPath, visit: (leaf: Leaf, path: KeyPath) => void): void {
  if (value === null || value === undefined) return;
  if (typeof value !== "object") {
    visit(value as Leaf, path);
    return;
  }
  const children = Array.isArray(value) ? value.entries() : Object.entries(value);
  for (const [key, child] of children) visitLeaves(child, [...path, key], visit);
}

function flawOf(value: string): string | undefined {
  if (plain(value).trim() === "") return "is blank. Give the value, or null if there is none.";
  return value.includes("\ufffd") ? "holds U+FFFD, which marks text that was decoded wrongly." : undefined;
}

function claimOf(value: Leaf, path: KeyPath): Claim {
  if (typeof value === "number") return { number: value };
  if (typeof value === "boolean") return { phrases: value ? ["true", "True", "TRUE"] : ["false", "False", "FALSE"] };

  const text = plain(value).trim();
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
  readonly #links: LinkSearch;

  constructor(claims: Claim[]) {
    this.#phrases = new PhraseSearch(new Set(claims.flatMap(({ phrases }) => phrases ?? [])));
    this.#tokens = new PhraseSearch(new Set(claims.flatMap(({ token }) => token ?? [])), { asLinks: true });
    this.#figures = new FigureSearch(claims.flatMap(({ number }) => number ?? []));
    this.#links = new LinkSearch(claims.flatMap(({ link }) => link ?? []));
  }

  scan({ text, links }: Source): void {
    this.#phrases.scan(text);
    this.#tokens.scan(text);
    this.#figures.scan(text);
    this.#links.scan(links);
  }

  found({ phrases, number, link, token }: Claim): boolean {
    return (
      (phrases?.some((phrase) => this.#phrases.found(phrase)) ?? false) ||
      (number !== undefined && this.#figures.found(number)) ||
      (link !== undefined && this.#links.found(link)) ||
      (token !== undefined && this.#tokens.found(token))
    );
  }

  advice({ phrases, link }: Claim): string {
    if (link !== undefined) {
      return this.#links.relativeForm(link)
        ? "has a host that the inputs do not name. Give the link as it is written there."
        : "is not a whole link in the inputs. Copy it in full.";
    }
    if (!phrases) return "is not a number in the inputs.";
    if (phrases.some((phrase) => /&#?\w+;/.test(phrase))) return "is not in the inputs. Decode its entities.";
    return "is not in the inputs. Copy one stretch of the text exactly, in whole words.";
  }
}
