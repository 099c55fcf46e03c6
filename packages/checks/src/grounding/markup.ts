import { Tokenizer } from "htmlparser2";

export interface MarkupReader {
  /** Each run of text between two tags, with entities decoded. `tag` is the element that it directly follows. */
  text(text: string, tag: string): void;
  element(tag: string, attributes: Map<string, string>): void;
  comment(text: string): void;
}

/** Reads HTML or XML in one pass. It builds no tree, so neither size nor unclosed tags slow it down. */
export function readMarkup(html: string, reader: MarkupReader): void {
  let text = "";
  let textTag = "";
  let tag = "";
  let attributes = new Map<string, string>();
  let name = "";
  let value = "";

  const endText = (nextTag: string): void => {
    if (text) reader.text(text, textTag);
    text = "";
    textTag = nextTag;
  };
  const endTag = (): void => reader.element(tag, attributes);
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
        // <wbr> only marks where a word may wrap.
        if (tag !== "wbr") endText(tag);
      },
      onattribname(start, end) {
        name = html.slice(start, end).toLowerCase();
        value = "";
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribentity(code) {
        value += String.fromCodePoint(code);
      },
      onattribend() {
        if (!attributes.has(name)) attributes.set(name, value);
      },
      onopentagend: endTag,
      onselfclosingtag: endTag,
      onclosetag: () => endText(""),
      oncdata(start, end, trailer) {
        text += html.slice(start, end - trailer);
      },
      oncomment(start, end, trailer) {
        endText("");
        reader.comment(html.slice(start, end - trailer));
      },
      ondeclaration: () => endText(""),
      onprocessinginstruction: () => endText(""),
      onend: () => endText(""),
    },
  );
  tokenizer.write(html);
  tokenizer.end();
}
