import { Parser } from "htmlparser2";

const CHUNK_LENGTH = 16 * 1024;
const READ_MAX = 2 ** 21;
/** The parser's time grows with the square of the depth. */
const DEPTH_MAX = 1000;
const UNSEEN = /^(script|style|noscript|template|svg|nav|select)$/;
const BLOCK =
  /^(title|h[1-6]|p|div|br|li|tr|d[dt]|[uod]l|table|pre|blockquote|section|article|main|aside|header|footer|form)$/;

/** The text that a reader sees, with headings and links as in Markdown. Reading stops once there are `length` characters. */
export function previewOf(html: string, address: string, length: number): string {
  const open: { isUnseen: boolean; link?: string; start: number }[] = [];
  let [text, base] = ["", address];
  const add = (more: string): void => {
    if (open.at(-1)?.isUnseen) return;
    text += /^\s?$/.test(text.slice(-1)) ? more.trimStart() : more;
  };
  const endLine = (tag: string): void => {
    if (BLOCK.test(tag) && text && !open.at(-1)?.isUnseen) text = `${text.trimEnd()}\n`;
  };
  const parser = new Parser({
    onopentag(tag, { href, hidden }) {
      const url = href === undefined || href.startsWith("#") ? null : URL.parse(href, base);
      if (tag === "base" && url) base = url.href;
      endLine(tag);
      if (/^t[dh]$/.test(tag)) add(" | ");
      if (/^h[1-6]$/.test(tag)) add(`${"#".repeat(Number(tag[1]))} `);
      const isUnseen = open.at(-1)?.isUnseen || UNSEEN.test(tag) || hidden !== undefined;
      const link = tag === "a" && url?.protocol.startsWith("http") ? url.href : undefined;
      open.push({ isUnseen, link, start: text.length });
    },
    ontext: (more) => add(more.replace(/\s+/g, " ")),
    onclosetag(tag) {
      const { link, start = 0 } = open.pop() ?? {};
      const words = link && text.slice(start).trim();
      if (words) text = `${text.slice(0, start)}[${words}](${link})${text.endsWith(" ") ? " " : ""}`;
      endLine(tag);
    },
  });
  const end = Math.min(html.length, READ_MAX);
  for (let at = 0; at < end && text.length <= length && open.length < DEPTH_MAX; at += CHUNK_LENGTH)
    parser.write(html.slice(at, at + CHUNK_LENGTH));
  parser.end();
  return text.trim();
}
