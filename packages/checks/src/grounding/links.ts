/** Stands in for the address of an input that does not give its own. */
const NOWHERE = "http://nowhere.invalid";
const LINK_LENGTH_MAX = 8192;
const ADDRESSES_MAX = 4;

const LINK_ATTRIBUTE = /(?:href|src|url|uri|link)$|^(?:action|formaction|poster|cite|data)$/;
const WHOLE_LINK =
  /^(?:(?:[a-z][a-z\d+.-]*:)?\/\/|(?:mailto|tel):|\.{0,2}\/|\?)\S+$|^[\w%.~-]+[/?]\S+$|^[\w%~-]+\.[a-z]{2,5}$/i;
const LINK_IN_TEXT =
  /(?:\b(?:https?|ftp):\/\/|\b(?:mailto|tel):|(?<![^\s(])\.{0,2}\/(?=[\w/]))[^\s<>"`、。，（）「」]+/gi;

/** The links of one input, as they are written, and what it says of its own address. */
export class Links {
  readonly written = new Set<string>();
  #base: string | undefined;
  readonly #addresses: string[] = [];
  readonly #fetchedFrom: string | undefined;

  /** @param urls those of a fetched page, which outrank whatever the page says of its own address */
  constructor(urls: string[] = []) {
    this.#fetchedFrom = urls.at(-1);
    for (const url of urls) this.#add(url);
  }

  /** Text may be a link, or mention links. */
  addText(text: string): void {
    if (!/[/.?:]/.test(text)) return;
    const whole = text.trim();
    // An attribute has given it as one link, so its spaces do not end links.
    if (whole.includes(" ") && this.written.has(whole)) return;
    const isLink = whole.length <= LINK_LENGTH_MAX && WHOLE_LINK.test(whole);
    if (isLink) this.#add(whole);
    for (const [found] of whole.matchAll(LINK_IN_TEXT)) {
      if (found.length > LINK_LENGTH_MAX) continue;
      for (const link of found.split("](")) {
        this.#add(link);
        if (!isLink) this.#add(withoutPunctuation(link));
      }
    }
  }

  addStyle(css: string): void {
    for (const [, link = ""] of css.matchAll(/url\(\s*["']?([^"'()]+)/g)) this.#add(link.trim());
  }

  /** Only the page itself, not markup quoted in it, says where the page is. */
  addElement(tag: string, attributes: Map<string, string>, ofPage: boolean): void {
    for (const [name, value] of attributes) {
      if (LINK_ATTRIBUTE.test(name)) this.#add(value.trim());
      else if (name === "style") this.addStyle(value);
      else if (name.endsWith("srcset")) {
        for (const [, link = ""] of value.matchAll(/([^\s,]\S*)(?:\s+[\d.]+[wx])?/g)) this.#add(link.replace(/,$/, ""));
      }
    }
    if (!ofPage) return;
    if (tag === "base") this.#base ??= attributes.get("href");
    if (tag === "link" && attributes.get("rel")?.toLowerCase() === "canonical")
      this.#addAddress(attributes.get("href"));
    if (tag === "meta" && (attributes.get("property") ?? attributes.get("name")) === "og:url") {
      this.#addAddress(attributes.get("content"));
    }
  }

  /** Browsers note where a saved page came from. */
  addComment(comment: string): void {
    this.#addAddress(/^\s*saved from url=\(\d+\)(\S+)/.exec(comment)?.[1]);
  }

  /** Every link, with its absolute address. */
  *resolved(): Generator<[string, URL]> {
    const stated = this.#addresses.length > 0 ? this.#addresses : [NOWHERE];
    const addresses = this.#fetchedFrom ? [this.#fetchedFrom] : stated;
    for (const base of new Set(addresses.map((address) => URL.parse(this.#base ?? "", address)?.href ?? address))) {
      for (const link of this.written) {
        const url = URL.parse(link, base);
        if (!url) continue;
        yield [link, url];
        // Such a link takes the page's scheme, and a canonical address need not have that.
        if (link.startsWith("//")) {
          for (const other of ["http:", "https:"].flatMap((scheme) => URL.parse(scheme + link) ?? []))
            yield [link, other];
        }
      }
    }
  }

  #add(link: string): void {
    if (link) this.written.add(link);
  }

  #addAddress(address: string | undefined): void {
    const url = address?.startsWith("//") ? `https:${address}` : address;
    if (url && this.#addresses.length < ADDRESSES_MAX && /^https?:/i.test(url) && URL.canParse(url)) {
      this.#addresses.push(url);
    }
  }
}

/** Drops what the sentence around a link added to it. An ellipsis stays: it shows that the link was cut. */
function withoutPunctuation(link: string): string {
  if (link.endsWith("...")) return link;
  let end = link.length;
  let unopened = link.split(")").length - link.split("(").length;
  while (end > 0 && (".,;:!?'’”]*".includes(link.charAt(end - 1)) || (link[end - 1] === ")" && unopened-- > 0))) end--;
  return link.slice(0, end);
}

/** Finds which of some values are whole links of the inputs, as written or resolved. */
export class LinkSearch {
  readonly #wanted: Set<string>;
  readonly #missing: Set<string>;
  /** Where each wanted link that is written in the inputs leads. */
  readonly #targets = new Map<string, URL>();
  /** The wanted absolute addresses, by what follows their origin. */
  #byPath: Map<string, string> | undefined;
  readonly #resolved = new Set<string>();
  readonly #origins = new Set<string>();
  /** The links of inputs with no address, less the origin. */
  readonly #unplaced = new Set<string>();

  constructor(wanted: Iterable<string>) {
    this.#wanted = new Set(wanted);
    this.#missing = new Set(this.#wanted);
  }

  scan(links: Links): void {
    for (const link of links.written) this.#missing.delete(link);
    if (this.#missing.size === 0) return;
    for (const [link, url] of links.resolved()) {
      if (this.#wanted.has(link) && !this.#targets.has(link)) this.#targets.set(link, url);
      if (url.origin === NOWHERE) this.#unplaced.add(afterOrigin(url));
      else {
        this.#resolved.add(url.href);
        this.#origins.add(url.origin);
      }
    }
  }

  /** An input that gives no address may belong to any site that the inputs name, and to no other. */
  found(value: string): boolean {
    if (!this.#missing.has(value)) return true;
    const url = URL.parse(value);
    if (!url) return false;
    return this.#resolved.has(url.href) || (this.#origins.has(url.origin) && this.#unplaced.has(afterOrigin(url)));
  }

  /** One text for a wanted link and for its resolved form. */
  identify(value: string): string | undefined {
    const url = this.#wanted.has(value) ? (URL.parse(value) ?? this.#targets.get(value)) : undefined;
    if (url?.origin !== NOWHERE) return url?.href;
    const absolute = this.#missing.values().flatMap((link) => [URL.parse(link)].filter((one) => one !== null));
    this.#byPath ??= new Map(absolute.map((one) => [afterOrigin(one), one.href]));
    return this.#byPath.get(afterOrigin(url));
  }

  /** The link as it is written, where only the host that was put before it is unfounded. */
  relativeForm(value: string): string | undefined {
    const url = URL.parse(value);
    return url && url.host !== "" && this.#unplaced.has(afterOrigin(url)) ? afterOrigin(url) : undefined;
  }
}

const afterOrigin = (url: URL): string => url.href.slice(url.origin.length);
