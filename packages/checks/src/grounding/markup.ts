import { QuoteType, Tokenizer } from "htmlparser2";

export interface MarkupReader {
  /** Each run of text between two tags, with entities decoded. `tag` is the element that it directly follows. */
  text(text: string, tag: string, start: number, end: number): void;
  /** `spans` has the start and the end of each attribute's value. `isEmpty` is for a tag that closes itself. */
  element(
    tag: string,
    attributes: Map<string, string>,
    written: { spans: number[]; isEmpty: boolean; end: number },
  ): void;
  endTag?(tag: string): void;
  comment?(text: string): void;
}

/** Reads HTML or XML in one pass. It builds no tree, so neither size nor unclosed tags slow it down. */
export function readMarkup(html: string, reader: MarkupReader): void {
  let text = "";
  let textTag = "";
  let tag = "";
  let attributes = new Map<string, string>();
  let name = "";
  let value = "";
  let nameEnd = 0;
  let spans: number[] = [];
  // Where the text that is being read starts.
  let from = 0;

  /** @param markup where the name or the content of what ends the text starts */
  const endText = (nextTag: string, markup: number): void => {
    if (text) reader.text(text, textTag, from, markup === html.length ? markup : html.lastIndexOf("<", markup - 1));
    text = "";
    textTag = nextTag;
  };
  const startText = (markupEnd: number): void => {
    if (!text) from = html.indexOf(">", markupEnd) + 1;
  };
  const endTag = (end: number, isEmpty: boolean): void => {
    startText(end);
    if (tag !== "wbr") reader.element(tag, attributes, { spans, isEmpty, end: html.indexOf(">", end) + 1 });
  };
  const skip = (start: number, end: number): void => {
    endText("", start);
    startText(end);
  };
  const tokenizer = new Tokenizer(
    { decodeEntities: true },
    {
      ontext(start, end) {
        text += html.slice(start, end);
      },
      ontextentity(code) {
        text += String.fromCodePoint(code);
      },
      onopentagname(start, end) {
        tag = html.slice(start, end).toLowerCase();
        attributes = new Map();
        spans = [];
        // <wbr> only marks where a word may wrap.
        if (tag !== "wbr") endText(tag, start);
      },
      onattribname(start, end) {
        name = html.slice(start, end).toLowerCase();
        value = "";
        nameEnd = end;
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribentity(code) {
        value += String.fromCodePoint(code);
      },
      onattribend(quote, end) {
        if (attributes.has(name)) return;
        attributes.set(name, value);
        const isQuoted = quote > QuoteType.Unquoted;
        const start = value ? html.indexOf(isQuoted ? (html[end - 1] as string) : "=", nameEnd) + 1 : end;
        spans.push(start, isQuoted ? end - 1 : end);
      },
      onopentagend: (end) => endTag(end, false),
      onselfclosingtag: (end) => endTag(end, true),
      onclosetag(start, end) {
        endText("", start);
        startText(end);
        reader.endTag?.(html.slice(start, end).toLowerCase());
      },
      oncdata(start, end, trailer) {
        text += html.slice(start, end - trailer);
      },
      oncomment(start, end, trailer) {
        endText("", start);
        startText(end);
        reader.comment?.(html.slice(start, end - trailer));
      },
      ondeclaration: skip,
      onprocessinginstruction: skip,
      onend: () => endText("", html.length),
    },
  );
  tokenizer.write(html);
  tokenizer.end();
}
